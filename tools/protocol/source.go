package main

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
)

// source holds what reflection cannot tell of a package. Its keys are "Type" and "Type.Field".
type source struct {
	comments map[string]string
	// constants has the quoted values of the string constants that are declared with a type.
	constants map[string][]string
}

// sourceOf reads the package that declares a type.
func sourceOf(root string, declared reflect.Type) (source, error) {
	found := source{map[string]string{}, map[string][]string{}}
	names, err := filepath.Glob(filepath.Join(root, strings.TrimPrefix(declared.PkgPath(), "alcove/"), "*.go"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return found, err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				found.add(group)
			}
		}
	}
	return found, err
}

func (s source) add(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.comments[spec.Name.Name] = cmp.Or(spec.Doc, group.Doc).Text()
			if object, ok := spec.Type.(*ast.StructType); ok {
				for _, member := range object.Fields.List {
					for _, name := range member.Names {
						s.comments[spec.Name.Name+"."+name.Name] = cmp.Or(member.Doc, member.Comment).Text()
					}
				}
			}
		case *ast.ValueSpec:
			kind, typed := spec.Type.(*ast.Ident)
			for _, value := range spec.Values {
				if literal, ok := value.(*ast.BasicLit); ok && typed && literal.Kind == token.STRING {
					s.constants[kind.Name] = append(s.constants[kind.Name], literal.Value)
				}
			}
		}
	}
}
