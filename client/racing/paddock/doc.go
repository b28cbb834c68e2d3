// Package paddock is the career's screen: what its buttons do, and its pages as nodes.
package paddock
