// Retick-client is the racing game. Built for js/wasm it runs in the page that `retick serve`
// serves; built for a desktop it opens a window and takes its choices from flags.
package main
