// Package ui describes a page as plain Go values. A page is a function from a program's state to a [Node], so a test
// reads it and presses its buttons with no browser. In a browser a Root keeps the document the same as the newest
// node. Text only ever enters the document as text.
package ui
