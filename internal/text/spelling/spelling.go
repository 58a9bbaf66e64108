// Package spelling compares names however they are written, and spells them for headings.
package spelling

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// vendors are clouds and platforms as their makers spell them, each followed by
// the other names that folders, labels and titles give it.
var vendors = [][]string{
	{"Akamai"}, {"Alibaba Cloud", "alicloud", "aliyun", "alibaba"}, {"AWS", "amazon"}, {"Azure"},
	{"Baidu Cloud"}, {"Bizfly Cloud"}, {"Brightbox"}, {"Cherry Servers"}, {"Civo"}, {"Cloudflare"},
	{"CloudStack"}, {"Cluster API", "capi"}, {"CoreWeave"}, {"DigitalOcean", "do"}, {"Equinix Metal", "equinix"},
	{"Exoscale"}, {"External gRPC"}, {"GCE", "gcp", "google"}, {"GCP", "gce", "google"}, {"GKE"}, {"Google"}, {"Google Cloud"},
	{"EKS"}, {"AKS"},
	{"Hetzner", "hcloud"}, {"Huawei Cloud", "huawei"}, {"IBM Cloud", "ibm"}, {"IONOS Cloud", "ionos"},
	{"Kamatera"}, {"Kubemark"}, {"KubeVirt"}, {"KWOK"}, {"Linode"}, {"Magnum"}, {"Nutanix"},
	{"OCI", "oraclecloud"}, {"OpenStack"}, {"Outscale"}, {"oVirt"}, {"OVHcloud", "ovh"}, {"Proxmox"}, {"Rancher"},
	{"Scaleway"}, {"Tencent Cloud", "tencent"}, {"UpCloud"}, {"VMware"}, {"Volcengine"}, {"vSphere"}, {"Vultr"},
	{"Yandex Cloud", "yandex"},
}

// terms are other words that a capital first letter would misspell.
var terms = strings.Fields(`API CLI CNI CoreDNS CPU CRD CSI DNS DNSimple GitHub GitLab GoDaddy GPU gRPC HTML HTTP iOS
	JSON LDAP macOS MongoDB MySQL npm OAuth OIDC OpenAI PostgreSQL PowerDNS S3 SAML SDK SQL SQLite SSH TLS UI URL YAML`)

var vendorByKey = sync.OnceValue(func() map[string][]string {
	byKey := map[string][]string{}
	for _, names := range vendors {
		for i, name := range names {
			if i == 0 || byKey[Key(name)] == nil { // a vendor's own name beats another's alias
				byKey[Key(name)] = names
			}
		}
	}
	return byKey
})

// IsVendor reports whether name is a well-known cloud or platform.
func IsVendor(name string) bool {
	return vendorByKey()[Key(name)] != nil
}

// Spell writes a folder's or a tag's name as a heading: "clusterapi" as
// "Cluster API", "addon-resizer" as "Addon Resizer". Paths and scoped packages stay as they are.
func Spell(name string) string {
	if names := vendorByKey()[Key(name)]; names != nil {
		return names[0]
	}
	if strings.ContainsAny(name, "/@") {
		return name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	for i, word := range words {
		words[i] = SpellWord(word)
	}
	return strings.Join(words, " ")
}

// SpellWord gives a word its capital letter, or its usual spelling, such as "DNS".
func SpellWord(word string) string {
	if names := vendorByKey()[Key(word)]; names != nil && strings.EqualFold(names[0], word) {
		return names[0]
	}
	for _, term := range terms {
		if strings.EqualFold(term, word) {
			return term
		}
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// VendorNames returns a cloud's own name and then its other names, or nil for what is no cloud.
func VendorNames(name string) []string { return vendorByKey()[Key(name)] }

// Key reduces a name to its lower-case letters and digits, so that "Cluster API",
// "cluster-api" and "clusterapi" are one name.
func Key(name string) string {
	key := make([]byte, 0, 128)
	for _, r := range name {
		if r = unicode.ToLower(r); r >= utf8.RuneSelf || r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			key = utf8.AppendRune(key, r)
		}
	}
	if string(key) == name {
		return name
	}
	return string(key)
}

// ContainsAny reports whether text, in any case, has one of the words. They are in lower case and start with
// an ASCII letter. It makes no copy, since it is asked about every message of a history.
func ContainsAny(text string, words ...string) bool {
	const lower = 'a' - 'A'
	var starts [256]bool
	for _, word := range words {
		starts[word[0]], starts[word[0]-lower] = true, true
	}
	for at := range len(text) {
		if !starts[text[at]] {
			continue
		}
		for _, word := range words {
			end := at + len(word)
			if end <= len(text) && text[end-1]|lower == word[len(word)-1]|lower && strings.EqualFold(text[at:end], word) {
				return true
			}
		}
	}
	return false
}
