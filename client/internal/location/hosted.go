package location

import "strings"

// hostedPage is a page on another host than the game's server.
type hostedPage struct {
	// url has no query or fragment.
	url   string
	isPad bool
}

func cutAny(text, separators string) (before, rest string) {
	if i := strings.IndexAny(text, separators); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// link returns the address, in this page's folder, that stands for a path on the server.
func (p hostedPage) link(path string) string {
	path, query := cutAny(path, "?")
	kind, name, _ := strings.Cut(strings.Trim(path, "/"), "/")
	page := p.url
	if folder := page[:strings.LastIndexByte(page, '/')+1]; kind == "pad" && !p.isPad {
		page = folder + "pad.html"
	} else if kind != "pad" && p.isPad {
		page = folder + "index.html"
	}
	if name == "" {
		return page + query
	}
	key := "?room="
	if kind == "w" {
		key = "?replay="
	}
	return page + key + name + strings.Replace(query, "?", "&", 1)
}

// path returns the path on the server that this page's query stands for.
func (p hostedPage) path(query string) string {
	path, roomPath := "/", "/r/"
	if p.isPad {
		path, roomPath = "/pad", "/pad/"
	}
	var others []string
	for parameter := range strings.SplitSeq(strings.TrimPrefix(query, "?"), "&") {
		key, value, _ := strings.Cut(parameter, "=")
		// What follows would be taken for the path's query, or for more of the path.
		switch value, _ = cutAny(value, "?/"); {
		case key == "room" && value != "":
			path = roomPath + value
		case key == "replay" && value != "" && !p.isPad:
			path = "/w/" + value
		case parameter != "":
			others = append(others, parameter)
		}
	}
	if others == nil {
		return path
	}
	return path + "?" + strings.Join(others, "&")
}
