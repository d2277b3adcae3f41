package store

import "strings"

// Rights lists the rights that the engine and its mcp module declare.
func Rights() []string {
	rights := []string{
		"orders.fulfill", "orders.refund", "customers.read", "carts.read", "payouts.read", "vendors.read",
		"roles.write", "data.export", "data.import", "store.operate", "store.write", RightDispatch, RightAudit,
	}
	for area := range strings.FieldsSeq("catalog inventory discounts collections categories media pricing groups taxes " +
		"locations orders team shipping channels plugins notifications apikeys reports errors") {
		rights = append(rights, area+".read", area+".write")
	}
	return rights
}
