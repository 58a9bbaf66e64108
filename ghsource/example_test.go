package ghsource_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/relnotes/relnotes/ghsource"
)

func ExampleFromEnvironment() {
	repo, err := ghsource.ParseRepository("kubernetes/autoscaler")
	if err != nil {
		log.Fatal(err)
	}
	client, err := ghsource.FromEnvironment(repo, ghsource.Options{})
	if err != nil {
		log.Fatal(err)
	}
	prs, err := client.PullRequests(context.Background(), []int{5602, 5603})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prs[5603].Title)
}

func ExampleParseRepository() {
	repo, err := ghsource.ParseRepository("git@github.com:kubernetes/autoscaler.git")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(repo, repo.URL())
	// Output: kubernetes/autoscaler https://github.com/kubernetes/autoscaler
}

func ExampleReadPullRequests() {
	prs, err := ghsource.ReadPullRequests(strings.NewReader(
		`[{"number": 7, "title": "Bump yaml", "author": {"login": "app/dependabot", "is_bot": true}}]`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prs[0].Number, prs[0].Author, prs[0].Bot)
	// Output: 7 dependabot true
}
