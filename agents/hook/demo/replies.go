package demo

const loginReply = "Logins now last until they expire.\n\n" +
	"- The comparison in `Session.Valid` was **the wrong way round**.\n" +
	"- A revoked session is refused too.\n\n" +
	"```go\nreturn now.Before(s.Expires)\n```\n\n" +
	"See [Time.Before](https://pkg.go.dev/time#Time.Before)."

const limiterFailure = `--- FAIL: TestBurst (0.02s)
    limiter_test.go:31: 101 requests got through, want 100
FAIL
FAIL	api-server/server	0.318s
ok  	api-server/auth	0.412s`

const cacheReply = `I would use **tidecache** for sessions.

## What I measured

| Library | Reads per second | Memory | Expiry | Licence |
|---|--:|--:|---|---|
| tidecache | 41 M | 62 MB | For each entry | MIT |
| shardmap | 28 M | 118 MB | One for all | Apache 2.0 |
| tinylru | 9 M | 54 MB | None | BSD |

> Sessions end at different times, so expiry for each entry matters more than speed.

## What is left

- [x] Benchmark the three with a million sessions
- [x] Check their licences
- [ ] Put the cache in front of the store
- [ ] Drop an entry when its session is revoked

The change would be small:

` + "```go" + `
sessions := tidecache.New[string, Session](1_000_000)
sessions.Set(s.ID, s, time.Until(s.Expires))
` + "```"

const passkeyPlan = `# Move to passkeys

People can sign in with a passkey, and passwords keep working until the last step.

## Steps

1. **Store credentials.** Add the table ` + "`passkeys`" + `, with one row for each device.
2. **Register.** Offer a passkey after each login with a password.
3. **Sign in.** Try a passkey first, and fall back to the password.
4. **Retire passwords** for accounts that have two passkeys.

## New routes

| Route | Does |
|---|---|
| POST /passkeys/begin | Gives a challenge |
| POST /passkeys/finish | Checks the answer, and starts a session |

` + "```go" + `
type Passkey struct {
	ID        []byte
	PublicKey []byte
	Uses      uint32
}
` + "```" + `

## Risks

- Someone who loses their only device needs another way in, so recovery by mail stays.
- Old versions of the mobile app know only passwords.`
