// Package examples holds small games that use only Retick's public packages, and the test that follows the tutorial.
//
//	tug       the smallest whole game: go run ./examples/tug serve
//	pong      two players with rollback, or one and a bot: go run ./examples/pong serve
//	arena     a shooter with a lobby, bots, phones as pads and a kill-cam: go run ./examples/arena serve
//	conquest  lockstep strategy, with commands and slices in its state: go run ./examples/conquest serve
//	crates    physics on Box2D, with floats, pointers and a map in its state: go run ./examples/crates serve
//	tcp       a host in one player's process, over the program's own connection: go run ./examples/tcp host localhost:7777
package examples
