package fakegitlab

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/relnotes/relnotes/internal/testing/fakegithub"
)

func (s *Server) getTag(r request) (int, any) {
	commit := s.state.Tags[r.PathValue("tag")]
	if commit == "" {
		return http.StatusNotFound, "404 Tag Not Found"
	}
	// The target of an annotated tag is the tag's own object.
	return http.StatusOK, object{"name": r.PathValue("tag"), "target": "tag-object", "commit": object{"id": commit}}
}

func (s *Server) releaseJSON(release fakegithub.Release) object {
	return object{
		"tag_name": release.Tag, "name": release.Name, "description": release.Body,
		"_links": object{"self": s.webURL("", "releases/"+url.PathEscape(release.Tag))},
	}
}

func (s *Server) releaseIndex(tag string) int {
	return slices.IndexFunc(s.state.Releases, func(release fakegithub.Release) bool { return release.Tag == tag })
}

func (s *Server) listReleases(r request) (int, any) {
	var list []object
	for _, release := range s.state.Releases {
		list = append(list, s.releaseJSON(release))
	}
	return inOrder(r, list)
}

func (s *Server) createRelease(r request) (int, any) {
	release := fakegithub.Release{Tag: r.text("tag_name"), Name: r.text("name"), Body: r.text("description")}
	switch {
	case s.state.Tags[release.Tag] == "":
		return http.StatusUnprocessableEntity, "Ref is not specified"
	case s.releaseIndex(release.Tag) >= 0:
		return http.StatusConflict, "Release already exists"
	}
	s.state.Releases = append(s.state.Releases, release)
	return http.StatusCreated, s.releaseJSON(release)
}

// updateRelease also answers a read, which changes nothing.
func (s *Server) updateRelease(r request) (int, any) {
	at := s.releaseIndex(r.PathValue("tag"))
	if at < 0 {
		return notFound()
	}
	release := &s.state.Releases[at]
	r.update(&release.Name, "name")
	r.update(&release.Body, "description")
	return http.StatusOK, s.releaseJSON(*release)
}
