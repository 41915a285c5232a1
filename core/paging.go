package core

import "context"

// historyPage is the most sessions that one answer to [History] holds.
const historyPage = 500

// WithPaging returns a client that answers [History] for any limit, by asking for a page at a time.
func WithPaging(client Client) Client { return paging{client} }

type paging struct{ Client }

func (p paging) Ask(ctx context.Context, query Query, answer any) error {
	wanted, isHistory := query.(History)
	if !isHistory {
		return p.Client.Ask(ctx, query, answer)
	}
	var sessions []Session
	seen := map[string]bool{}
	skip := wanted.Skip
	for len(sessions) < wanted.Limit {
		limit := min(wanted.Limit-len(sessions), historyPage)
		page, err := Ask(ctx, p.Client, History{HistoryFilter: wanted.HistoryFilter, Skip: skip, Limit: limit})
		if err != nil {
			return err
		}
		// A session that ends between two queries shifts the list, so that another session is on both pages.
		for _, session := range page {
			if !seen[session.ID] {
				seen[session.ID] = true
				sessions = append(sessions, session)
			}
		}
		if len(page) < limit {
			break
		}
		skip += limit
	}
	*answer.(*[]Session) = sessions
	return nil
}
