package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	maxReleaseBody    = 125000
	maxListedReleases = 1000
)

// tagObjectPrefix makes the id of a tag object from its commit's: all tags are annotated.
const tagObjectPrefix = "tag-"

func (s *Server) getTag(w http.ResponseWriter, r *http.Request) {
	commit := s.state.tagCommit(r.PathValue("tag"))
	if commit == "" {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	reply(w, http.StatusOK, object{
		"ref": "refs/tags/" + r.PathValue("tag"), "object": object{"type": "tag", "sha": tagObjectPrefix + commit},
	})
}

// getTagObject gives every tag a message that could be taken for a refusal's.
func (s *Server) getTagObject(w http.ResponseWriter, r *http.Request) {
	reply(w, http.StatusOK, object{
		"message": "Add a rate limit",
		"object":  object{"type": "commit", "sha": strings.TrimPrefix(r.PathValue("id"), tagObjectPrefix)},
	})
}

func (s *State) releaseJSON(index int, release Release) object {
	return object{
		"id": index + 1, "tag_name": release.Tag, "name": release.Name, "body": release.Body,
		"draft": release.Draft, "prerelease": release.Prerelease, "assets": slices.Repeat([]object{{}}, release.Assets),
		"html_url": "https://github.com/" + s.Repository + "/releases/tag/" + release.Tag,
	}
}

func (s *State) shows(release Release) bool {
	return !release.Deleted && (!release.Draft || !s.draftsAreHidden())
}

func (s *Server) listReleases(w http.ResponseWriter, r *http.Request) {
	if page, size := pageOf(r); page*size > maxListedReleases {
		refuse(w, http.StatusUnprocessableEntity, "Only the first 1000 results are available.")
		return
	}
	if _, size := pageOf(r); s.state.MaxPage > 0 && size > s.state.MaxPage {
		Fault{Kind: GatewayTimeout}.answer(w)
		return
	}
	listed := s.state.Releases
	if s.state.Lagging {
		listed = s.stale
	}
	var newestFirst []object
	for i, release := range slices.Backward(listed) {
		if s.state.shows(release) {
			newestFirst = append(newestFirst, s.state.releaseJSON(i, release))
		}
	}
	replyPage(w, r, newestFirst)
}

// getRelease serves one by its id, or a published one by its tag.
func (s *Server) getRelease(w http.ResponseWriter, r *http.Request) {
	for i, release := range s.state.Releases {
		byID := r.PathValue("id") == strconv.Itoa(i+1) && s.state.shows(release)
		if byID || (r.PathValue("tag") == release.Tag && !release.Draft) {
			reply(w, http.StatusOK, s.state.releaseJSON(i, release))
			return
		}
	}
	refuse(w, http.StatusNotFound, "Not Found")
}

func (s *Server) createRelease(w http.ResponseWriter, r *http.Request) {
	s.saveRelease(w, r, len(s.state.Releases))
}

// releaseIndex refuses the request if there is no release with its id.
func (s *Server) releaseIndex(w http.ResponseWriter, r *http.Request) (index int, found bool) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	if id < 1 || id > len(s.state.Releases) || s.state.Releases[id-1].Deleted {
		refuse(w, http.StatusNotFound, "Not Found")
		return 0, false
	}
	return id - 1, true
}

func (s *Server) editRelease(w http.ResponseWriter, r *http.Request) {
	if index, found := s.releaseIndex(w, r); found {
		s.saveRelease(w, r, index)
	}
}

func (s *Server) deleteRelease(w http.ResponseWriter, r *http.Request) {
	if index, found := s.releaseIndex(w, r); found {
		s.state.Releases[index] = Release{Deleted: true}
		w.WriteHeader(http.StatusNoContent)
	}
}

// saveRelease has GitHub's traps: a tag that is not sent again is detached, a
// missing one is created, and a newly published release takes Latest by default.
func (s *Server) saveRelease(w http.ResponseWriter, r *http.Request, index int) {
	releases, status := slices.Clone(s.state.Releases), http.StatusOK
	if index == len(releases) {
		releases, status = append(releases, Release{}), http.StatusCreated
	}
	release := &releases[index]
	wasPublished := status == http.StatusOK && !release.Draft
	release.Tag = fmt.Sprint("untagged-", index)
	fields := struct {
		Tag               *string `json:"tag_name"`
		Name, Body        *string
		Draft, Prerelease *bool
		MakeLatest        string  `json:"make_latest"`
		Target            *string `json:"target_commitish"`
	}{&release.Tag, &release.Name, &release.Body, &release.Draft, &release.Prerelease, "", &release.Target}
	if !decode(w, r, &fields) {
		return
	}
	if len(release.Body) > maxReleaseBody {
		invalid(w, "body", "too_long")
		return
	}
	for i, other := range releases {
		if i != index && other.Tag == release.Tag && !other.Draft && !release.Draft {
			invalid(w, "tag_name", "already_exists")
			return
		}
	}
	s.state.Releases = releases
	if !release.Draft {
		s.state.publish(*release, fields.MakeLatest == "true" || (fields.MakeLatest == "" && !wasPublished))
	}
	if fields.MakeLatest == "false" && s.state.Latest == release.Tag {
		s.state.Latest = ""
	}
	reply(w, status, s.state.releaseJSON(index, *release))
}

func (s *State) publish(release Release, latest bool) {
	if s.tagCommit(release.Tag) == "" {
		if s.Tags == nil {
			s.Tags = map[string]string{}
		}
		s.Tags[release.Tag] = cmp.Or(release.Target, "made-by-github")
	}
	if latest && !release.Prerelease {
		s.Latest = release.Tag
	}
}
