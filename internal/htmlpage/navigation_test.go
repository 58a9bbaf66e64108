package htmlpage

import (
	"fmt"
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

// tab is what the tests need of any browser. eval waits for a promise.
type tab interface {
	open(page, query string)
	reload()
	eval(expression string) string
}

// longPage has releases of very different heights, in two components.
func longPage(t testing.TB) string {
	var releases []changelog.Release
	for minor := 40; minor > 0; minor-- {
		for _, title := range []string{"Kiln", "Glaze"} {
			r := release(title, fmt.Sprintf("1.%d.0", minor), "2025-01-02")
			for n := range 1 + minor*7%40 {
				r.Entries = append(r.Entries, entry(100*minor+n, changelog.Fixed, "AWS", "Fix a stall when a token expires."))
			}
			releases = append(releases, r)
		}
	}
	return pageOf(t, releases...)
}

const releaseAtTop = `new Promise(done => setTimeout(() => requestAnimationFrame(() => done(
	[...document.querySelectorAll("article:not([hidden])")].find(a => Math.abs(a.getBoundingClientRect().top) < 2)?.id ?? "none")), 100))`

func anchorsReloadAndBack(t testing.TB, b tab) {
	want := func(what, expression, want string) {
		t.Helper()
		if got := b.eval(expression); got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	const back = `new Promise(done => { addEventListener("popstate", () => setTimeout(done), {once: true}); history.back() })`
	const view = `location.search + " " + document.querySelectorAll("article:not([hidden])").length`
	page := longPage(t)
	b.open(page, "#glaze-1.12.0")
	want("a link", releaseAtTop, "glaze-1.12.0")

	b.eval(`document.querySelector("[name=component]").value = "kiln",
		document.querySelector("[name=component]").dispatchEvent(new Event("input", {bubbles: true})),
		document.querySelector("nav details").open = true, document.querySelector("nav [href='#kiln-1.9.0']").click()`)
	want("a jump", releaseAtTop, "kiln-1.9.0")
	b.reload()
	want("a reload", releaseAtTop, "kiln-1.9.0")

	b.eval(`new Promise(done => { document.querySelector("[type=reset]").click(); setTimeout(done, 10) })`)
	want("after Clear", view, " 80")
	b.eval(back)
	want("after Back", view, "?component=kiln 40")
	want("the place after Back", releaseAtTop, "kiln-1.9.0")
}

func TestInFirefox(t *testing.T) { anchorsReloadAndBack(t, startFirefox(t)) }
