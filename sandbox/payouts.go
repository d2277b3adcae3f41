package sandbox

// takings is what one payment method, or all of them, brought in.
type takings struct {
	Code              string `json:"code"`
	Name              string `json:"name"`
	Installed         bool   `json:"installed"`
	Orders            int64  `json:"orders"`
	OutstandingOrders int64  `json:"outstanding_orders"`
	Collected         money  `json:"collected"`
	Refunded          money  `json:"refunded"`
	Net               money  `json:"net"`
	Outstanding       money  `json:"outstanding"`
}

func (k *takings) add(s sale) {
	k.Orders++
	if s.payment != paid && s.payment != refunded {
		k.OutstandingOrders++
		k.Outstanding += s.total
		return
	}
	k.Collected += s.total
	k.Refunded += s.refunded
	k.Net = k.Collected - k.Refunded
}

// reportPayouts goes by the order's date, and counts the same sales as the sales report.
func reportPayouts(c *call) (reply, error) {
	from, to, zone := c.reportWindow()
	methods, totals := []takings{}, takings{}
	var code string
	var s sale
	c.each(`SELECT doc ->> 'payment_provider', payment_status, total, refunded FROM orders
		WHERE status NOT IN ('pending', 'cancelled') AND created_at >= ? AND created_at < ? ORDER BY 1`,
		[]any{from.UnixMicro(), to.UnixMicro()}, []any{&code, &s.payment, &s.total, &s.refunded}, func() {
			if len(methods) == 0 || methods[len(methods)-1].Code != code {
				method, installed := findProvider(paymentMethods, code)
				methods = append(methods, takings{Code: code, Name: method.Name, Installed: installed})
			}
			methods[len(methods)-1].add(s)
			totals.add(s)
		})
	return record(jsonObject{
		"from": from, "to": to, "time_zone": zone.String(),
		"currencies": []jsonObject{{"currency": currencyMark, "methods": methods, "totals": totals}},
	}), nil
}
