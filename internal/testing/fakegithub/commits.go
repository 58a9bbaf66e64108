package fakegithub

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Signature is on each commit that the fake signs.
const Signature = "-----BEGIN PGP SIGNATURE-----\n\nZmFrZQ==\n-----END PGP SIGNATURE-----\n"

// git returns "" if the command fails.
func (s *State) git(stdin string, args ...string) string {
	cmd := exec.Command("git", append([]string{"--git-dir", s.GitDir}, args...)...)
	cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(s.GitDir, "api"))
	out, _ := cmd.Output()
	return strings.TrimSpace(string(out))
}

// createTree answers only a token that gets its commits signed, which spares other tests the work.
func (s *Server) createTree(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		BaseTree string `json:"base_tree"`
		Tree     []struct {
			Path, Mode string
			Content    *string
		}
	}
	if !s.state.Signs {
		refuse(w, http.StatusNotFound, "Not Found")
	} else if decode(w, r, &sent) {
		s.state.git("", "read-tree", sent.BaseTree)
		for _, entry := range sent.Tree {
			info := "0 " + strings.Repeat("0", len(sent.BaseTree))
			if entry.Content != nil {
				info = entry.Mode + " " + s.state.git(*entry.Content, "hash-object", "-w", "--stdin")
			}
			s.state.git(info+"\t"+entry.Path+"\n", "update-index", "--index-info")
		}
		reply(w, http.StatusCreated, object{"sha": s.state.git("", "write-tree")})
	}
}

// createCommit signs one that names no author and no committer, as GitHub does for a bot.
func (s *Server) createCommit(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Message, Tree     string
		Parents           []string
		Author, Committer *struct{}
	}
	if !decode(w, r, &sent) {
		return
	}
	if !s.state.Signs || sent.Author != nil || sent.Committer != nil || len(sent.Parents) != 1 {
		reply(w, http.StatusCreated, object{"sha": sent.Tree, "verification": object{"verified": false}})
		return
	}
	when := s.state.git("", "log", "-1", "--format=%ct +0000", sent.Parents[0])
	headers := fmt.Sprintf("tree %s\nparent %s\nauthor github-actions[bot] <bot@example.org> %s\n"+
		"committer GitHub <noreply@example.org> %[3]s\n", sent.Tree, sent.Parents[0], when)
	message := "\n" + strings.TrimSpace(sent.Message)
	id := s.state.git(headers+"gpgsig "+strings.ReplaceAll(Signature, "\n", "\n ")+"\n"+message,
		"hash-object", "-w", "-t", "commit", "--stdin")
	reply(w, http.StatusCreated, object{
		"sha": id, "verification": object{"verified": true, "payload": headers + message, "signature": Signature},
	})
}
