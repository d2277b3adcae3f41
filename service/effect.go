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
	// Values are worked out in order once the record is read. Later expressions see each under its name.
	Values []Value `json:"values,omitempty"`
	// Volatile names fields, at any depth, that change by themselves. Such a
	// change ends an approval only if the tool's policy names the field.
	Volatile []string `json:"volatile,omitempty"`

	// Refusals stop a request that would do harm which its caller cannot see.
	Refusals []Check `json:"refusals,omitempty"`
	// Holds have a person approve a request, unless the caller's profile waives them by Name.
	Holds []Check `json:"holds,omitempty"`
	// Notices are added to the result of a change. They also see the reply, as after.
	// Those that do not use it are in dry runs and approvals too.
	Notices []Check `json:"notices,omitempty"`

	// Sends gives fields of the request their last form. They also see marker,
	// a short text that only this write has.
	Sends map[string]string `json:"sends,omitempty"`
	// First and Then are further requests of the same write, before and after its own.
	First *Companion `json:"first,omitempty"`
	Then  *Companion `json:"then,omitempty"`
	// Adds gives fields of the reply that the service leaves out. They also see the reply, as after.
	Adds map[string]string `json:"adds,omitempty"`

	// Landed is the condition under which a write of unknown outcome was made. It
	// sees the record as it is now, as after. The default comes from the Inverse.
	Landed   string    `json:"landed,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`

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
	// docs/services.md has the syntax.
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
	// Once marks a read of the record's surroundings. A plan makes it once and takes
	// no lock for it, and its value is nil if the store will not give it.
	Once bool `json:"once,omitempty"`
}

// A Value names an expression. It is nil if that fails.
type Value struct {
	Name string `json:"name"`
	Is   string `json:"is"`
}

// A Check is a condition, and what the caller is told when it holds. Message is written like a summary.
type Check struct {
	// Name is only for a hold.
	Name    string `json:"name,omitempty"`
	When    string `json:"when"`
	Message string `json:"message"`
}

// A Companion is a request that is harmless to repeat, and needs no further right.
type Companion struct {
	Service string            `json:"service"`
	Input   map[string]string `json:"input,omitempty"`
	// If is a condition, without which it is left out.
	If string `json:"if,omitempty"`
	// Refusals are only for First. They see its reply as answer, and keep the write from being sent.
	Refusals []Check `json:"refusals,omitempty"`
}

// Evidence says how to find out what became of a write whose outcome is unknown.
// Its expressions also see marker, the request as it was sent, and the times since
// and until, between which the write can have landed.
type Evidence struct {
	// Reads are made after the effect's own. After picks the record that a service
	// creates out of them, or is nil if there is none.
	Reads []Read `json:"reads,omitempty"`
	After string `json:"after,omitempty"`
	// Missed is the condition under which the write was not made, once its deadline
	// has passed. The default is that the record is as it was.
	Missed string `json:"missed,omitempty"`
	// Reply stands in for the lost one. The default is after, if that is of the reply's type.
	Reply string `json:"reply,omitempty"`
	// Source names what is looked at, as in "the order's refunds".
	Source string `json:"source,omitempty"`
	// Lacking says why nothing can tell, in place of all the above.
	Lacking string `json:"lacking,omitempty"`

	// Doubt says which of the store's errors leave the outcome unknown. It sees
	// error.status and error.code. The default is error.status >= 500.
	Doubt string `json:"doubt,omitempty"`
	// Advice is added to the message about an unknown outcome. It also sees error.api_key,
	// which says that the store was called with one of its API keys.
	Advice []Check `json:"advice,omitempty"`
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

	// Unless is a condition under which the change cannot be taken back.
	Unless string `json:"unless,omitempty"`

	// Watches is for a record that the change has created: an object made from the reply, as after.
	// The change is left alone unless the record, as the inverse reads it, still gives the same.
	Watches string `json:"watches,omitempty"`
	// Conflicts keep the change from being taken back. They and Reads are evaluated
	// at the undo, and see only its request and change.
	Conflicts []Check `json:"conflicts,omitempty"`
	Reads     []Read  `json:"reads,omitempty"`
}

// Settles reports whether the effect says how to find out what became of a write.
func (e *Effect) Settles() bool {
	switch {
	case e == nil || (e.Evidence != nil && e.Evidence.Lacking != ""):
		return false
	case e.Landed != "" || (e.Evidence != nil && e.Evidence.After != ""):
		return true
	}
	return e.ID != "" && len(e.Reads) > 0 && e.Inverse != nil && len(e.Inverse.Restores)+len(e.Inverse.Expects) > 0
}
