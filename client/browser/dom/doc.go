// Package dom is the little of a browser's document that the pages need. Text only ever enters a
// page as text: nothing here parses HTML.
//
// Handlers take turns. No two of them, and none with a function given to [Exclusive], ever run at
// once, so a page's state needs no lock of its own. A handler must not block: it hands slow work to
// [Background].
package dom
