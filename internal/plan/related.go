package plan

// Related returns the record of this name that was read along with the effect's
// own, such as a variant's product, or nil.
func (e *Effect) Related(name string) map[string]any {
	record, _ := e.scope[name].(map[string]any)
	return record
}
