package clienttest

import "github.com/retick/retick/client/online"

// Page is one that the server gave, with no build named.
func (*Tab) Page() online.Page { return online.Page{Served: true} }

// Visit only changes the address bar.
func (t *Tab) Visit(link string) { t.URL = link }
