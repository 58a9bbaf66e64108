package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/tomlfile"
)

type cliffSettings struct {
	Changelog struct{ Body string }
	Git       struct {
		Parsers []cliffParser `toml:"commit_parsers"`
		Exclude []config.Glob `toml:"exclude_paths"`
		Protect bool          `toml:"protect_breaking_commits"`
	}
	Remote struct{ GitHub, GitLab, Gitea struct{ Owner, Repo string } }
}

// cliffParser is a rule for commits. The first that matches one decides.
type cliffParser struct {
	Message, Body, Footer, SHA string
	Field, Pattern             string
	Group                      string
	Skip                       bool
}

var (
	// sortKey is the comment with which groups are put in order.
	sortKey = lazyre.New(`<!--.*?-->`)
	// onlyWords matches an expression that chooses whole types, as "^chore|^ci" and "^(test|style)" do.
	onlyWords = lazyre.New(`^\^(?:[a-z|^()]|\?:)+$`)
	// leadingWord finds the "deps" of "^deps" and "^(a|deps)", but not of a scope.
	leadingWord = lazyre.New(`(?:\^\(?(?:\?:)?|\|)([a-z]{2,})`)
)

// cliffAdvice says what takes the place of each setting. "" is for those that need nothing.
var cliffAdvice = advice{
	{"",
		"git.commit_parsers git.exclude_paths git.protect_breaking_commits git.conventional_commits changelog.trim " +
			"git.topo_order git.topo_order_commits git.use_branch_tags remote.github remote.gitlab remote.gitea"},
	{useTemplate, "changelog.body changelog.header changelog.footer"},
	{allListed, "git.filter_unconventional git.filter_commits"},
	{"relnotes check --pr asks for a note or a typed title", "git.require_conventional git.fail_on_unmatched_commit"},
	{"tags and folders are detected; to set them, use components",
		"git.tag_pattern git.include_paths changelog.output"},
	{"a stable release takes in its prereleases; see prereleases", "git.skip_tags git.ignore_tags git.count_tags"},
	{"pull requests are linked, and no text is rewritten",
		"git.commit_preprocessors git.link_parsers changelog.postprocessors"},
	{"relnotes next goes by kinds and declared bumps; see check.policy",
		"bump.features_always_bump_minor bump.breaking_always_bump_major bump.custom_major_increment_regex " +
			"bump.custom_minor_increment_regex bump.bump_type"},
}

func (im *Imported) addCliff(name, text string) error {
	var settings cliffSettings
	var tables map[string]map[string]any
	if err := cmp.Or(tomlfile.Decode(name, text, &settings), tomlfile.Decode(name, text, &tables)); err != nil {
		return err
	}
	im.addCliffParsers(settings.Git.Parsers)
	if settings.Git.Protect && im.Config.Skip.Titles != nil {
		im.notImported("protect_breaking_commits: skip.titles also leaves out a breaking change that it matches")
	}
	im.Config.Skip.Paths = append(im.Config.Skip.Paths, settings.Git.Exclude...)
	im.Config.Contributors = im.Config.Contributors || strings.Contains(settings.Changelog.Body, ".contributors")
	remotes := []struct{ Owner, Repo string }{settings.Remote.GitHub, settings.Remote.GitLab, settings.Remote.Gitea}
	for at, kind := range []link.Kind{"", link.GitLab, link.Gitea} {
		if slug := config.Slug(remotes[at].Owner + "/" + remotes[at].Repo); im.Config.Repository == "" &&
			slug.Validate() == nil {
			im.Config.Repository, im.Config.Forge = slug, kind
		}
	}
	var keys []string
	for table, values := range tables {
		for key, value := range values {
			// What is off or empty asks for nothing, except among the bumps, which are on by default.
			if text := fmt.Sprint(value); table == "bump" || text != "false" && text != "[]" && text != "" {
				keys = append(keys, table+"."+key)
			}
		}
	}
	im.reportKeys(cliffAdvice, keys)
	return nil
}

// addCliffParsers tries each rule on a sample commit of each type, in place of taking its expression apart.
func (im *Imported) addCliffParsers(parsers []cliffParser) {
	open := slices.Clone(usualTypes)
	var listed []string
	others := ""             // the group of commits that have no type
	var groups []cliffParser // each with one type as its Message
	for _, p := range parsers {
		message, err := regexp.Compile(p.Message)
		if err != nil || p.Message == "" {
			im.addCliffField(p)
			continue
		}
		matches := func(typ string) bool { return message.MatchString(typ+": x") || message.MatchString(typ+"(x): x") }
		for _, word := range leadingWord().FindAllStringSubmatch(p.Message, -1) {
			isUsual := slices.ContainsFunc(usualTypes, func(typ string) bool { return strings.HasPrefix(typ, word[1]) })
			if !isUsual && !slices.Contains(listed, word[1]) {
				addNew(&open, word[1])
			}
		}
		types := sliceutil.Filter(open, matches)
		// A rule for only the scoped or the unscoped commits of a type leaves the others to later rules.
		open = slices.DeleteFunc(open, func(typ string) bool {
			return matches(typ) && !p.Skip || message.MatchString(typ+": x") && message.MatchString(typ+"(x): x")
		})
		switch {
		case p.Skip && onlyWords().MatchString(p.Message) && len(types) > 0:
			addNew(&im.Config.Skip.Types, types...)
		case p.Skip && !slices.ContainsFunc(listed, matches):
			im.skipTitles(p.Message)
		case p.Skip: // as it stands it would also skip what an earlier rule lists
			addNew(&im.Config.Skip.Types, types...)
			im.notImported("the rule to skip %q applies to typed commits only", p.Message)
		case len(types) == 0 || cliffTitle(p.Group) == "":
			im.notImported("the rule for %q is no choice of types; see sections and labels", p.Message)
		default:
			if message.MatchString("Any title") {
				others = cmp.Or(others, cliffTitle(p.Group))
				types = slices.DeleteFunc(types, func(typ string) bool { return hasOwnGroup(typ, p, parsers) })
			}
			for _, typ := range types {
				listed, groups = append(listed, typ), append(groups, cliffParser{Message: typ, Group: p.Group})
			}
		}
	}
	// By the comments' numbers, with 10 after 9.
	slices.SortStableFunc(groups, func(a, b cliffParser) int {
		x, y := sortKey().FindString(a.Group), sortKey().FindString(b.Group)
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
	for _, group := range groups {
		im.listType(group.Message, cliffTitle(group.Group))
	}
	if others != "" {
		im.assignKind(im.section(others), classify.Changed)
	}
}

// hasOwnGroup reports whether a type's kind has a group beside the catch-all, such as "Added" for "feat".
// Its rules go by wording and can't be imported, but the kind's heading does their work.
func hasOwnGroup(typ string, catchAll cliffParser, parsers []cliffParser) bool {
	kind := classify.TopicOfType(typ)
	return kind.Kind() && slices.ContainsFunc(parsers, func(p cliffParser) bool {
		return p.Group != catchAll.Group && classify.TopicOf(cliffTitle(p.Group)) == kind
	})
}

func cliffTitle(group string) string { return strings.TrimSpace(sortKey().ReplaceAllString(group, "")) }

// addCliffField takes a rule that names a label or an author.
func (im *Imported) addCliffField(p cliffParser) {
	name := strings.Trim(p.Pattern, "^$")
	isName, isLabel := name != "" && name == regexp.QuoteMeta(name), strings.HasSuffix(p.Field, ".pr_labels")
	switch {
	case isName && isLabel && p.Skip:
		addNew(&im.Config.Skip.Labels, name)
	case isName && isLabel && cliffTitle(p.Group) != "":
		addNew(&im.section(cliffTitle(p.Group)).Labels, name)
	case isName && p.Skip && (p.Field == "author.name" || strings.HasSuffix(p.Field, ".username")):
		addNew(&im.Config.Skip.Authors, name)
	default:
		im.notImported("the rule for %q goes by more than types, labels and authors; see sections and skip",
			cmp.Or(p.Message, p.Body, p.Footer, p.Pattern, p.SHA))
	}
}
