package contract

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/text/link"
)

// site is a new repository on a forge, and what people do there.
type site interface {
	// location returns the server's URL, the repository's path and a token.
	location() (server, path, token string)
	openIssue(title string) int
	closeIssue(number int)
	pushBranch(name string)
	// openPull proposes two commits. closes holds the issues that its body closes.
	openPull(pr forge.PullRequest, closes ...int) int
	// merge lands a pull request as "merge", "squash" or "rebase", and returns what the first parents gained, newest first.
	merge(number int, style string) []string
	// pushTag makes an annotated tag, and returns its commit.
	pushTag(name string) string
}

// forgeUnderTest is a site with a client, which reaches it through a proxy that can fail.
type forgeUnderTest struct {
	site
	forge.Client
	t     *testing.T
	kind  link.Kind
	proxy *proxy
}

// onEveryForge runs a test on a new repository of each forge.
func onEveryForge(t *testing.T, test func(t *testing.T, f *forgeUnderTest)) {
	for kind, newSite := range map[link.Kind]func(*testing.T) site{
		link.GitHub: newFakeGitHub, link.GitLab: newFakeGitLab, link.Gitea: newGiteaRepository,
	} {
		t.Run(string(kind), func(t *testing.T) {
			defer failOnPanic(t)
			f := &forgeUnderTest{site: newSite(t), t: t, kind: kind}
			server, path, token := f.location()
			f.proxy = startProxy(t, server)
			f.Client = f.connect(path, token)
			test(t, f)
		})
	}
}

// fault is an answer in place of the forge's. With stored, the forge has still done the work.
type fault struct {
	status int
	body   string
	stored bool
}

var passingFaults = []fault{
	{http.StatusBadGateway, "<html>", false}, {http.StatusInternalServerError, "", true},
	{http.StatusTooManyRequests, "", false}, {http.StatusOK, "{}", false}, {http.StatusOK, "", true},
}

// proxy keeps pages at two items, so that short lists need paging, and fails the request that it is told to.
type proxy struct {
	*httptest.Server
	mu       sync.Mutex
	requests int
	fault    fault
	// hits says which request fails. It is nil once one has.
	hits func(*http.Request) bool
}

func startProxy(t *testing.T, server string) *proxy {
	p, target := &proxy{}, must(url.Parse(server))
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		query := r.Out.URL.Query()
		for _, size := range []string{"per_page", "limit"} {
			if query.Has(size) {
				query.Set(size, "2")
			}
		}
		r.Out.URL.RawQuery = query.Encode()
	}}
	forward.ModifyResponse = func(r *http.Response) error {
		if r.StatusCode >= http.StatusInternalServerError { // no test should sit out the pauses
			r.Header.Set("Retry-After", "0")
		}
		return nil
	}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.requests++
		if p.hits == nil || !p.hits(r) {
			forward.ServeHTTP(w, r)
			return
		}
		if p.hits = nil; p.fault.stored {
			forward.ServeHTTP(httptest.NewRecorder(), r)
		}
		if p.fault.status != http.StatusForbidden { // GitHub's would then be a rate limit
			w.Header().Set("Retry-After", "0")
		}
		w.WriteHeader(p.fault.status)
		fmt.Fprint(w, p.fault.body)
	}))
	t.Cleanup(p.Close)
	return p
}

// during runs job, and returns how many requests it made. If hits is not nil, one of them must fail.
func (f *forgeUnderTest) during(problem fault, hits func(*http.Request) bool, job func()) int {
	f.t.Helper()
	p := f.proxy
	p.mu.Lock()
	p.fault, p.hits, p.requests = problem, hits, 0
	p.mu.Unlock()
	job()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hits != nil {
		f.t.Errorf("the fault %+v hit no request", problem)
	}
	return p.requests
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet && r.URL.Path != "/graphql" }

func nth(n int) func(*http.Request) bool {
	return func(*http.Request) bool { n--; return n == 0 }
}

// reads checks a read's result, and then again with a fault at each of its requests.
func reads[T any](f *forgeUnderTest, want T, read func() (T, error)) {
	f.t.Helper()
	check := func() { f.t.Helper(); equal(f.t, must(read()), want) }
	check() // what is asked only once is not counted
	for request := range f.during(fault{}, nil, check) {
		f.during(passingFaults[request%len(passingFaults)], nth(request+1), check)
	}
}

// failOnPanic lets the run go on after must has failed, so that TestMain still stops Gitea.
func failOnPanic(t *testing.T) {
	if problem := recover(); problem != nil {
		t.Errorf("%v\n%s", problem, debug.Stack())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
