package gosource

import (
	"slices"
	"strings"
)

// shape is a type as its users meet it: behind aliases, and with the members
// that embedded types lend it.
type shape struct {
	// kind is structKind, interfaceKind or definedKind.
	kind kind
	// underlying is set for definedKind.
	underlying text
	members    map[string][]member
	// embedded are the types that lend members, at any depth.
	embedded []qualified
	// unseen are types from outside the repository that may lend more.
	unseen []text
}

// shapeOf returns the shape of one of a type's declarations.
func (s *snapshot) shapeOf(name qualified, d *decl) shape {
	return s.resolve(name, d, map[qualified]bool{})
}

// resolve skips the types in visiting, as types may embed each other.
func (s *snapshot) resolve(name qualified, d *decl, visiting map[qualified]bool) shape {
	visiting[name] = true
	result := shape{kind: d.kind, members: map[string][]member{}}
	if d.kind == aliasKind || d.kind == definedKind {
		result = s.behind(d, visiting)
	}
	own := map[string][]member{}
	for _, m := range slices.Concat(d.members, s.owner(name).methods[name.name]) {
		own[m.name] = append(own[m.name], m)
		result.members[m.name] = own[m.name]
	}
	for _, typ := range d.embedded {
		s.embed(&result, typ, visiting)
	}
	return result
}

// behind returns the shape that "type A = B" or "type A B" takes from B.
func (s *snapshot) behind(d *decl, visiting map[qualified]bool) shape {
	result := shape{kind: definedKind, underlying: d.typ, members: map[string][]member{}}
	target, named := d.typ.named()
	if !named {
		return result
	}
	decls := s.types(target)
	if len(decls) == 0 || visiting[target] {
		result.unseen = []text{d.typ}
		return result
	}
	result = s.resolve(target, decls[0], visiting)
	for name, members := range result.members {
		if d.kind == definedKind && members[0].receiver != "" && members[0].via == (qualified{}) {
			delete(result.members, name) // a defined type does not inherit methods
		} else if len(d.typeParams) == 0 {
			result.members[name] = instantiated(members, d.typ)
		}
	}
	return result
}

func (s *snapshot) embed(into *shape, typ text, visiting map[qualified]bool) {
	name, _ := typ.head()
	decls := s.types(name)
	if len(decls) == 0 {
		into.unseen = append(into.unseen, typ)
		return
	}
	into.embedded = append(into.embedded, name)
	if visiting[name] {
		return
	}
	inner := s.resolve(name, decls[0], visiting)
	into.embedded = append(into.embedded, inner.embedded...)
	into.unseen = append(into.unseen, inner.unseen...)
	for memberName, members := range inner.members {
		if into.members[memberName] != nil {
			continue
		}
		for _, m := range instantiated(members, typ) {
			if name.public() {
				m.via = name
			}
			m.pointerMethod = m.pointerMethod && typ[0] != '*'
			into.members[memberName] = append(into.members[memberName], m)
		}
	}
}

// instantiated forgets the types of a generic type's members, which its arguments would change.
func instantiated(members []member, typ text) []member {
	members = slices.Clone(members)
	if strings.HasSuffix(string(typ), "]") {
		for i := range members {
			members[i].typ = ""
		}
	}
	return members
}

// hidesMoreThan reports whether the shape draws on an unseen type that the other does not.
func (s shape) hidesMoreThan(other shape) bool {
	return slices.ContainsFunc(s.unseen, func(typ text) bool { return !slices.Contains(other.unseen, typ) })
}

// opaque reports whether even the kind of the type is out of sight.
func (s shape) opaque() bool {
	return s.kind == definedKind && s.unseen != nil
}

func (s shape) description() text {
	if s.kind == definedKind {
		return s.underlying
	}
	return text(s.kind)
}
