package service

// An Effect describes the one change that a writing service makes to one
// record. Locks, summaries, approvals and limits follow from it, whichever tool
// binds the service. It is checked when the tools load.
//
// Most fields are expressions, as in tool files. They see the service's input
// as request, each of Reads under its name, and the record as before.
// Write it with field names: later releases may add fields.
type Effect struct {
	// Record is the kind of record, such as "order". ID gives its id, as in
	// "request.id", and is empty for a record that the service creates.
	Record string `json:"record"`
	ID     string `json:"id,omitempty"`

	// Reads fetch the record before it is changed, in order, and Before picks it
	// out of their replies. The default is the first reply.
	Reads  []Read `json:"reads,omitempty"`
	Before string `json:"before,omitempty"`
	// Volatile names fields, at any depth, that change by themselves. Such a
	// change ends an approval only if the tool's policy names the field.
	Volatile []string `json:"volatile,omitempty"`

	// Refusals stop a request that would do harm which its caller cannot see.
	Refusals []Check `json:"refusals,omitempty"`
	// Notices are added to the result of a change that was made. They also see the reply, as after.
	Notices []Check `json:"notices,omitempty"`

	// Measures gives the effect's size in each measure, such as "refunded".
	Measures map[string]string `json:"measures,omitempty"`
	// OnlyWith gives, for a measure, the fields without which it is 0. A tool
	// that sends none of them then needs no limit on it.
	OnlyWith map[string][]string `json:"only_with,omitempty" yaml:"only_with"`
	// Unmeasured names harm that none of them sees, for "mcpctl explain".
	Unmeasured string `json:"unmeasured,omitempty"`

	// Inverse takes the change back; nil says that nothing can. Stays is a
	// sentence on what remains even so.
	Inverse *Inverse `json:"inverse,omitempty"`
	Stays   string   `json:"stays,omitempty"`

	// Summary holds sentences for people, and the first whose values are all
	// present is used: "Refund {money request.amount_minor} of {record}".
	// docs/effects.md has the syntax.
	Summary []string `json:"summary"`
	// Label is what people call the record, written like a summary: "{before.number}".
	// Customer is whom it concerns, and only an approver who may read the record sees it.
	Label    string `json:"label,omitempty"`
	Customer string `json:"customer,omitempty"`
}

// A Read is a call of a service that changes nothing.
type Read struct {
	Name    string `json:"name"`
	Service string `json:"service"`
	// Input gives an expression for each field.
	Input map[string]string `json:"input,omitempty"`
	// If is a condition, without which the read is left out. Empty means always.
	If string `json:"if,omitempty"`
	// ForEach gives a list. The read is made for each of its entries, which Input sees as item.
	ForEach string `json:"for_each,omitempty" yaml:"for_each"`
	// All follows the pages of a list.
	All bool `json:"all,omitempty"`
}

// A Check is a condition, and what the caller is told when it holds.
type Check struct {
	When    string `json:"when"`
	Message string `json:"message"`
}

// An Inverse is the request that takes an effect back. Its expressions also see
// the service's reply, as after.
type Inverse struct {
	Service string `json:"service"`
	// Input gives an expression for each field that is always sent.
	Input map[string]string `json:"input,omitempty"`
	// Restores says how to read fields from before. Each is sent only if the
	// request set it.
	Restores map[string]string `json:"restores,omitempty"`
	// Expects gives, for further fields of the record, the value that the change
	// leaves there. The change is left alone unless each still holds that.
	Expects map[string]string `json:"expects,omitempty"`
	// Mirrors is for a field of Restores that lists the ids of other records. It
	// names their field that lists this one, as in "collection.product_ids".
	Mirrors map[string]string `json:"mirrors,omitempty"`
	// If is a condition, without which there is nothing to take back.
	If string `json:"if,omitempty"`
}
