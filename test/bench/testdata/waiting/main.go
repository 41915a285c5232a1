// Command waiting is the baseline for the MCP server.
package main

import "time"

func main() { time.Sleep(time.Hour) }
