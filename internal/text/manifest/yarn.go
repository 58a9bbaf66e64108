package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

const yarnLock = "yarn.lock"

// yarnEdits repeats new ranges in the lock file of Yarn 2 and later. There a workspace member has no version, and
// its key lists every range that asks for it. Yarn 1 leaves members out.
func yarnEdits(file string, data []byte, changes []Change) ([]Edit, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Ranges == nil })
	if len(changes) == 0 || !bytes.Contains(data, []byte("__metadata:")) {
		return nil, nil
	}
	root, err := parseTree(file, data)
	if err != nil {
		return nil, err
	}
	members, local := map[string]*node{}, map[string]bool{}
	for _, entry := range root.each() {
		if _, folder, ok := strings.Cut(entry.text("resolution"), "@workspace:"); ok {
			members[folder] = entry
			for descriptor := range strings.SplitSeq(entry.key, ", ") {
				local[descriptor] = true
			}
		}
	}
	lock, raised := lockFile{root: root}, map[*node]string{}
	for _, change := range changes {
		member := members[cmp.Or(change.folderFrom(file), ".")]
		for _, changed := range change.Ranges {
			locked := member.get("dependencies", changed.Key())
			if changed.Peer {
				locked = member.get("peerDependencies", changed.Key())
			}
			// Yarn 4 writes "npm:" before a range. Only Yarn can renew the checksum of a package from the registry.
			protocol, ok := strings.CutSuffix(locked.text(), changed.Version.Text)
			if ok && locked != nil && (changed.Peer || local[changed.Key()+"@"+locked.Text]) {
				raised[locked] = protocol + changed.New
				lock.set(locked.Value, raised[locked])
			}
		}
	}
	becomes := yarnDescriptors(root, raised)
	for _, member := range members {
		var descriptors []string
		for descriptor := range strings.SplitSeq(member.key, ", ") {
			if descriptors = append(descriptors, becomes[descriptor]...); becomes[descriptor] == nil {
				descriptors = append(descriptors, descriptor)
			}
		}
		slices.Sort(descriptors)
		lock.set(member.keyValue, strings.Join(slices.Compact(descriptors), ", "))
	}
	return lock.edits, nil
}

// yarnDescriptors returns for each "name@range" in use what its users ask for once the ranges are raised.
func yarnDescriptors(root *node, raised map[*node]string) map[string][]string {
	becomes := map[string][]string{}
	for _, entry := range root.each() {
		for _, locked := range entry.each("dependencies") {
			old := locked.key + "@" + locked.Text
			becomes[old] = append(becomes[old], locked.key+"@"+cmp.Or(raised[locked], locked.Text))
		}
	}
	return becomes
}
