package outline

import (
	"slices"
	"strings"
	"sync"
)

// Topic is what a section is about, whatever its dialect calls it.
type Topic string

// The topics. The first six are the names of Keep a Changelog's kinds.
const (
	Added        Topic = "added"
	Changed      Topic = "changed"
	Deprecated   Topic = "deprecated"
	Removed      Topic = "removed"
	Fixed        Topic = "fixed"
	Security     Topic = "security"
	Breaking     Topic = "breaking"
	Dependencies Topic = "dependencies"
	Images       Topic = "images"
	Contributors Topic = "contributors"
	// Aside is any other usual section, such as "Documentation" or "Known issues".
	Aside Topic = "aside"
)

// Kind reports whether the topic is one of Keep a Changelog's six.
func (t Topic) Kind() bool {
	return slices.Contains([]Topic{Added, Changed, Deprecated, Removed, Fixed, Security}, t)
}

// Names returns the section names that suit an entry of the topic, best first.
// A name may suit several topics; it means the first that lists it.
func (t Topic) Names() []string { return topicNames()[t] }

var topicOrder = []Topic{Changed, Fixed, Added, Deprecated, Removed, Security, Breaking, Dependencies, Images, Contributors, Aside}

var topicNames = sync.OnceValue(func() map[Topic][]string {
	names := func(list string) []string { return strings.Split(list, ",") }
	return map[Topic][]string{
		Added: names("added,features,new features,feature,new feature,feat,additions,add,new,new additions,features added,implemented enhancements," +
			"minor changes,enhancements,enhancement,improvements,新增,新功能"),
		Changed: names("changed,changes,improvements,enhancements,enhancement,improvement,improved,change,updated,updates,other changes," +
			"other notable changes,notable changes,what s changed,changes and fixes,patch changes,merged pull requests,other,others," +
			"miscellaneous,misc,uncategorized,other cleanup or flake,变更,优化"),
		Deprecated: names("deprecated,deprecations,deprecation,deprecations and removals,deprecated features,废弃"),
		Removed:    names("removed,removals,removal,remove,removed features,deleted,移除"),
		Fixed: names("fixed,bug fixes,fixes,bugfixes,bug fix,bugfix,fix,fixed bugs,bugs fixed,bugs,bug,fixed issues,bug or regression," +
			"changes and fixes,patch changes,修复"),
		Security: names("security,security fixes,security fix,security updates,security issues,vulnerabilities,安全"),
		Breaking: names("breaking changes,breaking change,breaking,breaking api changes,api breaking changes,backward incompatible changes," +
			"backwards incompatible changes,incompatible changes,action required,urgent upgrade notes,major changes"),
		Dependencies: names("dependencies,dependency updates,dependency upgrades,updated dependencies,deps"),
		Images:       names("images,image,container images,docker images"),
		Contributors: names("contributors,new contributors,contributors to this release,committers,thanks,credits,acknowledgements"),
		Aside: names("notes,note,upgrade notes,highlights,known issues,documentation,docs,performance,performance improvements,refactor," +
			"refactoring,code refactoring,reverts,tests,testing,build,build system,ci,chore,chores,maintenance,internal,miscellaneous tasks," +
			"miscellaneous chores,styling,closed issues,changes by kind,summary,migration,migration guide,api change,api changes"),
	}
})

var topicsByName = sync.OnceValue(func() map[string]Topic {
	topics := map[string]Topic{}
	for _, topic := range slices.Backward(topicOrder) {
		for _, name := range topic.Names() {
			topics[name] = topic
		}
	}
	return topics
})

// NameOf returns a section's title as Topic.Names spells them: lower-case words alone.
func NameOf(title string) string { return strings.Join(words(title), " ") }

// TopicOf returns the topic of a section's title, or "" if that is not a usual one.
func TopicOf(title string) Topic { return topicsByName()[NameOf(title)] }
