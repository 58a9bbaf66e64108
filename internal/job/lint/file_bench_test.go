package lint

import (
	"fmt"
	"strings"
	"testing"
)

func benchmarkFile(b *testing.B, source []byte) {
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := File("CHANGELOG.md", source, FileOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkFileSize shows linear time: its MB/s should be alike at both sizes.
func BenchmarkFileSize(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		var text, definitions strings.Builder
		for n := 999_999; text.Len()+definitions.Len() < megabytes<<20; n-- {
			if n%20 == 19 {
				fmt.Fprintf(&text, "\n## [1.%d.0] - 2020-01-02\n\n### Fixed\n\n", n)
				fmt.Fprintf(&definitions, "[1.%d.0]: https://x.test/o/r/compare/v1.0.0...v1.%[1]d.0\n", n)
			}
			fmt.Fprintf(&text, "- Keep the `replicas` field when a scale-up is retried after a time-out ([#%d])\n", n)
			fmt.Fprintf(&definitions, "[#%d]: https://x.test/o/r/pull/%[1]d\n", n)
		}
		source := []byte(text.String() + "\n" + definitions.String())
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) { benchmarkFile(b, source) })
	}
}
