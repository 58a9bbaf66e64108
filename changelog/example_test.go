package changelog_test

import (
	"fmt"
	"log"

	"github.com/relnotes/relnotes/changelog"
)

func ExampleByKind() {
	entries := []changelog.Entry{
		{Text: "Fix the dial.", Kind: changelog.Fixed},
		{Text: "Add a lever.", Kind: changelog.Added},
	}
	for _, group := range changelog.ByKind(entries) {
		fmt.Println(group.Heading+":", group.Entries[0].Text)
	}
	// Output:
	// Added: Add a lever.
	// Fixed: Fix the dial.
}

func ExampleJSON() {
	data, err := changelog.JSON([]changelog.Release{{Version: "1.0.0", Date: "2024-03-04", Tag: "v1.0.0"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(data))
	// Output:
	// {
	//   "schema": 1,
	//   "releases": [
	//     {
	//       "component": "",
	//       "version": "1.0.0",
	//       "date": "2024-03-04",
	//       "tag": "v1.0.0",
	//       "previous_tag": "",
	//       "entries": [],
	//       "omitted": [],
	//       "images": []
	//     }
	//   ]
	// }
}

func ExampleDocument_Find() {
	document, err := changelog.Parse([]byte("## v1.0.0 (March 4, 2024)\n\n* Add a dial [#7]\n\n[#7]: https://example.org/pull/7\n"))
	if err != nil {
		log.Fatal(err)
	}
	notes, err := document.Find("", "1.0.0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(notes.Release.Date, notes.Items[0].PRs)
	fmt.Println(notes.Body)
	// Output:
	// 2024-03-04 [7]
	// * Add a dial [#7](https://example.org/pull/7)
}

func ExampleDocument_Update() {
	document, err := changelog.Parse([]byte("## v1.0.0 (March 4, 2024)\n\n* Add a dial (#7)\n"))
	if err != nil {
		log.Fatal(err)
	}
	release := changelog.Release{Version: "1.0.1", Date: "2024-04-05", Entries: []changelog.Entry{
		{Text: "Fix the dial", Kind: changelog.Fixed, Refs: changelog.Refs{PRs: []int{8}}},
	}}
	updated, err := document.Update([]changelog.Release{release}, changelog.UpdateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(updated.Document.Bytes()))
	// Output:
	// ## v1.0.1 (April 5, 2024)
	//
	// * Fix the dial (#8)
	//
	// ## v1.0.0 (March 4, 2024)
	//
	// * Add a dial (#7)
}
