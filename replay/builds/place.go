package builds

import (
	"cmp"
	"html"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Place is where a build's files are served from. Authors write their pages and styles as if for the root of a site.
type Place struct {
	Build string
	// Folder is the path under which the game's server has the files, with a slash at each end.
	Folder string
	// Server and Game are set, in place of Folder, for any folder of another host. Server is an origin.
	Server, Game string
}

var (
	// ownTag matches what Rewrite adds, so that a page can be moved again.
	ownTag  = regexp.MustCompile(`<meta name="retick-(build|files|server|game|page)" content="[^"]*">\n?`)
	headEnd = regexp.MustCompile(`(?i)</head\s*>`)
	// reference matches the start of an attribute that holds a URL, a url() or an import, and the path in it.
	reference = regexp.MustCompile(`((?:href|src|poster|data-[\w-]+)\s*=\s*["']|url\(\s*["']?|@import\s+["'])(\.?/[^"'?#)\s]*)`)
)

// HeadEnd returns where a tag can be added to a page's head.
func HeadEnd(page []byte) int {
	if found := headEnd.FindIndex(page); found != nil {
		return found[0]
	}
	return len(page)
}

// Rewrite returns one of the pages' files as it must be in this place. A page or a style sheet then names the other
// files where they are, and a page has the tags from which its program learns the place. Other files stay as they are.
func (p Place) Rewrite(pages fs.FS, name string, data []byte) []byte {
	kind := strings.ToLower(path.Ext(name))
	if kind != ".html" && kind != ".css" {
		return data
	}
	folder := p.Folder
	if p.Server != "" {
		folder = cmp.Or(strings.Repeat("../", strings.Count(name, "/")), "./")
	}
	if kind == ".html" {
		data = ownTag.ReplaceAll(data, nil)
	}
	data = reference.ReplaceAllFunc(data, func(found []byte) []byte {
		parts := reference.FindSubmatch(found)
		start, target := string(parts[1]), string(parts[2])
		if target[0] == '.' && strings.Contains(name, "/") {
			return found // It is relative to a file that moves with it.
		}
		if moved, ok := p.move(pages, folder, target[strings.IndexByte(target, '/')+1:]); ok {
			return []byte(start + moved)
		}
		return found
	})
	if kind == ".css" {
		return data
	}
	tags := tag("build", p.Build)
	if folder != "/" {
		tags += tag("files", folder)
	}
	if p.Server != "" {
		tags += tag("server", p.Server) + tag("game", p.Game) + tag("page", name)
	}
	end := HeadEnd(data)
	return slices.Concat(data[:end], []byte(tags), data[end:])
}

// serverPaths are where a game's server has the pages that run its programs.
var serverPaths = map[string]string{"index.html": "/", "pad.html": "/pad"}

// move returns the new path of a file, which is given by its path without the first slash.
func (p Place) move(pages fs.FS, folder, target string) (moved string, ok bool) {
	for page, onServer := range serverPaths {
		if target == page || target == onServer[1:] {
			if p.Server == "" {
				return onServer, true
			}
			return folder + page, true
		}
	}
	name, err := url.PathUnescape(target)
	if err != nil {
		return "", false
	}
	if p.Server == "" && path.Ext(name) == ".html" {
		folder = "/" // People pass on the address of a page, and it should outlast the build.
	}
	info, err := fs.Stat(pages, name)
	return folder + target, err == nil && !info.IsDir()
}

func tag(name, content string) string {
	if content == "" {
		return ""
	}
	return `<meta name="retick-` + name + `" content="` + html.EscapeString(content) + "\">\n"
}
