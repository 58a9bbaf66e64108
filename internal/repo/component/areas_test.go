package component_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/repo/component"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestProviders(t *testing.T) {
	cases := []struct{ top, folders, want string }{
		{
			"named",
			"cloudprovider/aws cloudprovider/clusterapi cloudprovider/new-host cloudprovider/builder " +
				"cloudprovider/test",
			"AWS, Cluster API, New Host",
		},
		{"deep", "src/main/pkg/Providers/ldap src/main/pkg/Providers/github", "GitHub, LDAP"},
		{"singular", "provider/azure provider/coredns", "Azure, CoreDNS"},
		{"unnamed", "drivers/vsphere drivers/openstack drivers/metal", "Metal, OpenStack, vSphere"},
		{"mixed", "pkg/aws pkg/gce pkg/cache pkg/log pkg/queue", "AWS, GCE"},
		{
			"alike",
			"awsmodel gcemodel domodel network x/provider-azure x/provider-gcp x/leaks x/azureutil",
			"AWS, DigitalOcean, GCE, Azure",
		},
		{
			"strays",
			"a/aws a/gce a/azure a/openstack a/ops a/metal b/aws b/gce b/metal c/aws c/gce c/dns",
			"AWS, Azure, GCE, Metal, OpenStack",
		},
		{"plugins", "plugin/glaze plugin/cone plugin/vent plugin/pkg plugin/test core", "cone, glaze, vent"},
		{"sorted", "plugins/inputs/a plugins/inputs/b plugins/inputs/c plugins/x plugins/y", "a, b, c, x, y"},
		{
			"two-axes",
			"providers/a providers/b sinks/0 sinks/1 sinks/2 sinks/3 sinks/4 sinks/5 sinks/6 sinks/7 sinks/8 sinks/9 " +
				"x/a/b/c/d x/b/b/c/d x/c/b/c/d x/d/b/c/d x/e/b/c/d x/f/b/c/d x/g/b/c/d x/h/b/c/d x/i/b/c/d x/j/b/c/d",
			"A, B",
		},
		{"commands", "cmd/plugin/backup cmd/plugin/logs cmd/plugin/status", ""},
		{"renamed", "cloudprovider/gce cloudprovider/aws dns/providers/google dns/providers/aws", "AWS, GCE"},
		{"versioned", "providers/v1/aws providers/v1/vault providers/v2/aws", "AWS, Vault"},
		{"one-versioned", "providers/v1/services providers/v1/variant", ""},
		{"few", "connectors/a connectors/b", ""},
		{"incidental", "drivers/a drivers/b drivers/c d e f g h i j k l m n o", ""},
		{"one-cloud", "pkg/aws pkg/cache", ""},
		{"terraform", "internal/provider/validators internal/provider/modifiers", ""},
		{
			"side",
			"vendor/providers/aws vendor/providers/gce docs/providers/aws docs/providers/gce .github/aws .github/gce",
			"",
		},
		{"tested", "test-infra/aks test-infra/eks e2e_tests/aws e2e_tests/gce", ""},
		{"absent", "", ""},
	}
	built := testrepo.New(t, t.TempDir())
	for _, c := range cases {
		for folder := range strings.FieldsSeq(c.folders) {
			built.Write(c.top+"/"+folder+"/file", folder)
		}
	}
	built.Commit("Start")
	components := open(t, built).Components
	for _, c := range cases {
		areas, err := components.Areas(config.Component{Paths: []config.Glob{config.Glob(c.top)}}, "HEAD")
		var names []string
		for _, area := range areas {
			names = append(names, area.Name)
		}
		if got := strings.Join(names, ", "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.top, got, err, c.want)
		}
	}
}

func TestMergeAreas(t *testing.T) {
	at := func(name string, folder config.Glob) config.Area {
		return config.Area{Name: name, Paths: []config.Glob{folder}}
	}
	configured := []config.Area{{Name: "aws"}, at("Bare metal", "p/metal")}
	got := component.MergeAreas(configured,
		[]config.Area{at("GCE", "p/gce"), at("AWS", "p/aws"), at("Metal", "p/metal"), at("GCE", "q/gce")})
	want := []config.Area{
		at("aws", "p/aws"),
		at("Bare metal", "p/metal"),
		{Name: "GCE", Paths: []config.Glob{"p/gce", "q/gce"}},
	}
	if !reflect.DeepEqual(got, want) || configured[0].Paths != nil {
		t.Errorf("got %+v, want %+v and the configured areas unchanged", got, want)
	}
}

func TestMergeAreasJoinsNamesOfOneCloud(t *testing.T) {
	if got := component.MergeAreas(nil,
		[]config.Area{config.DetectedArea("gce"), config.DetectedArea("gcp")}); len(got) != 1 ||
		got[0].Name != "GCE" {
		t.Errorf("got %+v, want GCE alone", got)
	}
}
