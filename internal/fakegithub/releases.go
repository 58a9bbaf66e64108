package fakegithub

import (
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
	commit, pushed := s.state.Tags[r.PathValue("tag")]
	if !pushed {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	reply(w, http.StatusOK, object{"ref": "refs/tags/" + r.PathValue("tag"), "object": object{"type": "tag", "sha": tagObjectPrefix + commit}})
}

// getTagObject gives every tag a message that could be taken for a refusal's.
func (s *Server) getTagObject(w http.ResponseWriter, r *http.Request) {
	reply(w, http.StatusOK, object{
		"message": "Add a rate limit",
		"object":  object{"type": "commit", "sha": strings.TrimPrefix(r.PathValue("id"), tagObjectPrefix)},
	})
}

func (s *Server) releaseJSON(index int) object {
	release := s.state.Releases[index]
	return object{
		"id": index + 1, "tag_name": release.Tag, "name": release.Name, "body": release.Body,
		"draft": release.Draft, "prerelease": release.Prerelease,
		"html_url": "https://github.com/" + s.state.Repository + "/releases/tag/" + release.Tag,
	}
}

func (s *Server) listReleases(w http.ResponseWriter, r *http.Request) {
	if page, size := pageOf(r); page*size > maxListedReleases {
		refuse(w, http.StatusUnprocessableEntity, "Only the first 1000 results are available.")
		return
	}
	var newestFirst []object
	for i, release := range slices.Backward(s.state.Releases) {
		if !release.Draft || !slices.Contains(s.state.Denied, "contents: write") {
			newestFirst = append(newestFirst, s.releaseJSON(i))
		}
	}
	replyPage(w, r, newestFirst)
}

func (s *Server) createRelease(w http.ResponseWriter, r *http.Request) {
	s.saveRelease(w, r, len(s.state.Releases))
}

func (s *Server) editRelease(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	if id < 1 || id > len(s.state.Releases) {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	s.saveRelease(w, r, id-1)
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
		MakeLatest        string `json:"make_latest"`
	}{Tag: &release.Tag, Name: &release.Name, Body: &release.Body, Draft: &release.Draft, Prerelease: &release.Prerelease}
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
	reply(w, status, s.releaseJSON(index))
}

func (s *State) publish(release Release, latest bool) {
	if _, pushed := s.Tags[release.Tag]; !pushed {
		if s.Tags == nil {
			s.Tags = map[string]string{}
		}
		s.Tags[release.Tag] = "made-by-github"
	}
	if latest && !release.Prerelease {
		s.Latest = release.Tag
	}
}
