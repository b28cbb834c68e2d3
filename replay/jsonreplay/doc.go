// Package jsonreplay turns a replay into JSON that a person can read and edit, and such JSON back into a replay.
//
//	{
//	  "game": "pong", "revision": 1, "seed": "18446744073709551615",
//	  "setup": {"Points": 5},
//	  "seats": [
//	    {"name": "Left", "segments": [
//	      {"ticks": 90, "input": {"Move": -1}},
//	      {"ticks": 30, "mark": "away"}
//	    ]}
//	  ],
//	  "commands": [{"tick": 12, "seat": 0, "data": "aGk="}]
//	}
//
// The JSON has no checksums: [Import] runs the match and records them anew.
package jsonreplay
