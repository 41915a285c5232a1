package demo

import (
	"path"
	"strings"
)

func apiFiles() map[string]string {
	return map[string]string{
		"auth/session.go":  sessionFile,
		"server/routes.go": routesFile,
		".gitignore":       ".env\n",
		".env":             "PORT=8080\n",
	}
}

const sessionFile = `package auth

import "time"

// Valid reports whether the session can still be used.
func (s Session) Valid(now time.Time) bool {
	return s.Expires.Before(now)
}
`

const routesFile = `package server

import "net/http"

// Routes returns the handler of the whole API.
func Routes(login, orders http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/login", login)
	mux.Handle("/orders", orders)
	return mux
}
`

const limiterFile = `package server

import (
	"net/http"
	"sync/atomic"
	"time"
)

// A Limiter lets a number of requests through in each period.
type Limiter struct {
	most   int64
	period time.Duration
	seen   atomic.Int64
}

// NewLimiter returns a limiter that has seen no request.
func NewLimiter(most int64, period time.Duration) *Limiter {
	return &Limiter{most: most, period: period}
}

// Wrap refuses the requests that are over the limit.
func (l *Limiter) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.seen.Load() > l.most {
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		l.seen.Add(1)
		time.AfterFunc(l.period, func() { l.seen.Add(-1) })
		next.ServeHTTP(w, r)
	})
}
`

func webFiles() map[string]string {
	files := viewFiles()
	files["src/ProductList.tsx"] = listFile
	files["src/lib/http.ts"] = httpFile
	files["package.json"] = packageFile
	return files
}

// viewFiles returns 38 views in nested folders.
func viewFiles() map[string]string {
	folders := map[string]string{
		"features/account":          "Profile Addresses Password Devices",
		"features/account/settings": "Language Newsletter Privacy",
		"features/admin/reports":    "Sales Stock Returns Visitors",
		"features/admin/users":      "UserList UserDetails Roles Invites",
		"features/cart":             "Cart CartLine Coupons SavedItems",
		"features/catalog":          "Categories ProductPage Reviews Related Brands",
		"features/catalog/filters":  "PriceFilter SizeFilter ColorFilter",
		"features/checkout":         "AddressForm PaymentForm Shipping Summary",
		"features/orders":           "OrderList OrderDetails Tracking Invoices",
		"layout":                    "Header Footer Banner",
	}
	files := map[string]string{}
	for folder, names := range folders {
		for name := range strings.FieldsSeq(names) {
			filler := strings.NewReplacer("NAME", name, "ROUTE", path.Base(folder)+"/"+strings.ToLower(name))
			files["src/"+folder+"/"+name+".tsx"] = filler.Replace(viewFile)
		}
	}
	return files
}

const viewFile = `import { useEffect, useState } from "react";
import { http } from "@/lib/http";
import { Empty, Failure, Panel, Row, Spinner } from "@/ui";

type Item = {
  id: string;
  label: string;
  updatedAt: string;
};

type Props = {
  title?: string;
  onPick: (item: Item) => void;
};

export function NAME({ title = "NAME", onPick }: Props) {
  const [items, setItems] = useState<Item[]>();
  const [error, setError] = useState<Error>();

  useEffect(() => {
    http.get("/api/ROUTE")
      .then(response => setItems(response.data))
      .catch(setError);
  }, []);

  if (error) return <Failure error={error} />;
  if (!items) return <Spinner />;
  if (items.length === 0) return <Empty />;

  return (
    <Panel title={title}>
      {items.map(item => (
        <Row key={item.id} onClick={() => onPick(item)}>{item.label}</Row>
      ))}
    </Panel>
  );
}
`

// clientChanges has pairs of an old and a new text of a view.
var clientChanges = []string{
	`{ http } from "@/lib/http"`, `{ client } from "@/lib/client"`,
	`http.get("/api/`, `client.get("`,
	`      .then(response => setItems(response.data))`, "      .json<Item[]>()\n      .then(setItems)",
}

const httpFile = `import { create } from "./transport";

export const client = create({ prefix: "/api", timeout: 10_000, retries: 2 });
export const http = client.withoutPrefix();
`

const listFile = `export function ProductList({ products, query }: Props) {
  const shown = products.filter(p => p.name.includes(query));
  return <ul>{shown.map(p => <li key={p.id}>{p.name}</li>)}</ul>;
}
`

const packageFile = `{
  "name": "web-app",
  "dependencies": {
    "axios": "^1.7.0",
    "react": "^18.3.0"
  }
}
`

func billingFiles() map[string]string {
	return map[string]string{"billing/tax.py": taxFile, "billing/report.py": reportFile}
}

const taxFile = `def vat(lines):
    """Returns the VAT of an invoice."""
    return round(sum(line.net * line.rate for line in lines), 2)
`

const reportFile = `from billing.models import Invoice
from billing.tax import vat


def monthly(month):
    invoices = Invoice.of(month)
    return {invoice.number: vat(invoice.lines) for invoice in invoices}
`

var guides = []string{"install", "configure", "deploy", "upgrade", "faq"}

func docsFiles() map[string]string {
	files := map[string]string{}
	for _, guide := range guides {
		files["guides/"+guide+".md"] = "# How to " + guide + "\n\nSee [the questions](/old/faq).\n"
	}
	return files
}
