// Command empty is the baseline for the hook.
package main

func main() {}
