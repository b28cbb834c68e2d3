// Package pad is the page that makes a phone a wheel and pedals. It drives pad.html, and links
// neither the rules nor a renderer, so that a guest's download is small.
package pad
