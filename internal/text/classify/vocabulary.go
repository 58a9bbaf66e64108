package classify

// term is everything that projects call one topic. Lists are separated by commas.
type term struct {
	topic Topic
	// headings are section names as NameOf spells them, best first. A name that two terms
	// share suits both, and means the later one.
	headings string
	// usual are the headings common enough to suggest for a misspelt one.
	usual string
	// tags are the keys of labels and of the types of commits, blocks and fragments.
	tags string
	// stems are Phrases that give a free-form title this topic.
	stems string
}

// vocabulary is in order of precedence: a change labelled as both a feature and a fix is a feature.
var vocabulary = []term{
	{
		topic: Breaking,
		headings: `breaking changes, breaking change, breaking, breaking api changes, api breaking changes,
			backward incompatible changes, backwards incompatible changes, incompatible changes, action required,
			urgent upgrade notes, major changes`,
		usual: "Breaking Changes",
		tags: `breaking, breakingchange, breakingchanges, releasenoteactionrequired, actionrequired, semvermajor,
			backwardsincompatible, backwardincompatible`,
		stems: "breaking, incompatib*, action required",
	},
	{
		topic:    Security,
		headings: "security, security fixes, security fix, security updates, security issues, vulnerabilities",
		usual:    "Security",
		tags:     "security, sec, vulnerability, cve",
		stems:    "security, vulnerab*",
	},
	{
		topic:    Removed,
		headings: "removed, removals, removal, remove, removed features, deleted",
		usual:    "Removed",
		tags:     "removed, removal, remove",
		stems:    "remov*",
	},
	{
		topic:    Deprecated,
		headings: "deprecated, deprecations, deprecation, deprecations and removals, deprecated features",
		usual:    "Deprecated, Deprecations",
		tags:     "deprecated, deprecation, deprecations, deprecate",
		stems:    "deprecat*",
	},
	{
		topic: Added,
		headings: `added, features, new features, feature, new feature, feat, additions, add, new, new additions,
			features added, implemented enhancements, minor changes, enhancements, enhancement, improvements`,
		usual: "Added, Features, New Features",
		tags:  "added, add, feature, features, feat, enhancement, newfeature, featurerequest, newresource, newdatasource",
		stems: "feat*, new, added, addition+, enhance*",
	},
	{
		topic: Fixed,
		headings: `fixed, bug fixes, fixes, bugfixes, bug fix, bugfix, fix, fixed bugs, bugs fixed, bugs, bug,
			fixed issues, corrections, bug or regression, changes and fixes, patch changes`,
		usual: "Fixed, Fixes, Bug Fixes",
		tags:  "fixed, fix, fixes, bug, bugs, bugfix, hotfix, regression, crash, defect",
		stems: "fix*, hotfix*, bug*",
	},
	{
		topic: Changed,
		headings: `changed, changes, improvements, enhancements, enhancement, improvement, improved, change, updated,
			updates, other changes, other notable changes, notable changes, what s changed, changes and fixes,
			patch changes, merged pull requests, other, others, miscellaneous, misc, uncategorized,
			other cleanup or flake, all changes, changelog`,
		usual: "Changed, Changes, Enhancements, Improvements",
		tags:  "changed, change, improvement, perf, performance, apichange, dependencies, dependency, deps",
		stems: "chang+, improve*, perf, performance",
	},
	{
		topic: Dependencies,
		headings: `dependencies, dependency updates, dependency upgrades, updated dependencies, deps, go modules,
			third party libraries`,
		usual: "Dependencies",
	},
	{topic: Images, headings: "images, image, container images, docker images"},
	{
		topic:    Contributors,
		headings: "contributors, new contributors, contributors to this release, committers, thanks, credits, acknowledgements",
	},
	{
		topic: OtherSection,
		headings: `notes, note, upgrade notes, highlights, known issues, documentation, docs, performance,
			performance improvements, refactor, refactoring, code refactoring, reverts, tests, testing, build,
			build system, ci, chore, chores, maintenance, internal, miscellaneous tasks, miscellaneous chores,
			styling, closed issues, changes by kind, summary, migration, migration guide, api change, api changes,
			improved documentation, internal changes`,
		usual: "Documentation",
	},
}
