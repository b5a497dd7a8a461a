package tool

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/llm"
	"alcove/internal/workspace"
)

var treeTool = Tool{
	Name:        "tree",
	Aliases:     []string{"ls", "list", "listdir", "listdirectory", "listfiles", "directorytree"},
	Description: "List the files in a folder.",
	Brief:       "list files",
	Params:      []Param{optionalPathParam, {Name: "depth", Type: llm.Integer, Advanced: true, Aliases: []string{"maxdepth"}}, pageParam},
	Example:     `{"path":"src"}`,
	Effect:      OnlyLooks,
	Show:        showAs("List", "folder", "path"),
	Planner:     planTree,
}

type treeArgs struct {
	Path  string
	Depth int
	Page  int
}

func (a treeArgs) call() string {
	return suggest("tree", withoutDefaults("path", a.Path, "depth", a.Depth, "page", a.Page)...)
}

func planTree(ctx context.Context, env *Env, args Args) (Plan, error) {
	dir, info, err := env.locate(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	if info.Kind != workspace.Dir {
		return answer(fmt.Sprintf("%s is a file. Call %s", listedPath(dir), suggest("read", "path", dir))), nil
	}
	listing, err := env.Search.Walk(ctx, dir)
	if err != nil {
		return Plan{}, err
	}
	asked := treeArgs{dir, max(args.Int("depth"), 0), max(args.Int("page"), 1)}
	leftOut := omissions(listing.Ignored, listing.Skipped) + env.UnlistedMounts(ctx, dir)
	shown, err := drawTree(growTree(dir, listing), asked, env.Budget-len(leftOut)-framingRoom-len(dir))
	return answer(shown + leftOut), err
}

// treeNode is a file or a directory. Every line holds a full path, as small models join indented names wrongly.
type treeNode struct {
	path     string
	isDir    bool
	files    int // at any depth
	children []*treeNode
	depth    int
	open     bool
}

func growTree(dir string, listing search.Listing) *treeNode {
	dirs := map[string]*treeNode{dir: {path: dir, isDir: true}}
	attach := func(node *treeNode) *treeNode {
		parent := dirs[path.Dir(node.path)]
		parent.children, node.depth = append(parent.children, node), parent.depth+1
		return node
	}
	for _, name := range listing.Dirs {
		dirs[name] = attach(&treeNode{path: name, isDir: true})
	}
	for _, name := range listing.Files {
		attach(&treeNode{path: name})
		dirs[path.Dir(name)].files++
	}
	for _, name := range slices.Backward(listing.Dirs) {
		dirs[path.Dir(name)].files += dirs[name].files
	}
	return dirs[dir]
}

func (n *treeNode) line() string {
	if n.isDir {
		return fmt.Sprintf("%s/ (%s)\n", listedPath(n.path), counted(n.files, "file"))
	}
	return listedPath(n.path) + "\n"
}

func drawTree(root *treeNode, asked treeArgs, room int) (string, error) {
	if len(root.children) == 0 {
		return "No files.", nil
	}
	pages := treePages(root.children, room)
	if asked.Page > len(pages) {
		asked.Page = len(pages)
		return "", fmt.Errorf("the last page is %d; call %s", asked.Page, asked.call())
	}
	top := pages[asked.Page-1]
	if len(pages) == 1 {
		unfold(top, asked.Depth, room)
	}
	var out strings.Builder
	folded := writeNodes(&out, top)
	if asked.Page < len(pages) {
		rest := len(slices.Concat(pages[asked.Page:]...))
		asked.Page++
		fmt.Fprintf(&out, "%d more in this folder: call %s", rest, asked.call())
	} else if folded != nil {
		out.WriteString(openHint(folded.path))
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// openHint gives an example where that fits in framingRoom.
func openHint(dir string) string {
	if hint := "To open a folder, call " + suggest("tree", "path", dir); len(hint) <= framingRoom {
		return hint
	}
	return "To open a folder, call tree with it as path."
}

// treePages cuts the entries of one directory into runs that fit.
func treePages(nodes []*treeNode, room int) [][]*treeNode {
	var pages [][]*treeNode
	start, used := 0, 0
	for i, node := range nodes {
		size := len(node.line())
		if used+size > room && i > start {
			pages = append(pages, nodes[start:i])
			start, used = i, 0
		}
		used += size
	}
	return append(pages, nodes[start:])
}

// unfold opens directories breadth first while they fit. A depth of 0 sets no limit.
func unfold(top []*treeNode, depth, room int) {
	room -= linesSize(top)
	for queue := slices.Clone(top); len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if len(node.children) == 0 || node.depth == depth {
			continue
		}
		if growth := linesSize(node.children) - len(node.line()); growth <= room {
			room -= growth
			node.open = true
			queue = append(queue, node.children...)
		}
	}
}

func linesSize(nodes []*treeNode) (size int) {
	for _, node := range nodes {
		size += len(node.line())
	}
	return size
}

// writeNodes returns the first directory that it left folded, if any.
func writeNodes(out *strings.Builder, nodes []*treeNode) (folded *treeNode) {
	for _, node := range nodes {
		if node.open {
			folded = cmp.Or(folded, writeNodes(out, node.children))
			continue
		}
		out.WriteString(node.line())
		if node.files > 0 {
			folded = cmp.Or(folded, node)
		}
	}
	return folded
}
