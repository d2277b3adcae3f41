package sandbox

import "strings"

type groupInput struct {
	Code      string `json:"code"`
	Name      string `json:"name"`
	TaxExempt bool   `json:"tax_exempt"`
}

type group struct {
	ID int64 `json:"id"`
	groupInput
	Members int64 `json:"members"` // counted when listed
	stamps
}

func listGroups(c *call) (reply, error) {
	rows := documents[group](c.tx, `SELECT json_set(doc, '$.members', (SELECT count(*) FROM members WHERE group_id = id))
		FROM customer_groups ORDER BY lower(doc ->> 'name'), id`)
	return record(orEmpty(rows)), nil
}

func createGroup(c *call) (reply, error) {
	var in groupInput
	c.decode(&in)
	if in.TaxExempt {
		c.fail(c.require("taxes.write"))
	}
	return created(c.addGroup(in)), nil
}

func (t *tx) addGroup(in groupInput) *group {
	in.Code, in.Name = fold(in.Code), strings.TrimSpace(in.Name)
	switch {
	case in.Code == "" || in.Name == "":
		t.fail(invalid("a group needs a code and a name"))
	case strings.ContainsAny(in.Code, " \t\r\n/"):
		t.fail(invalid("code cannot hold a space or a slash"))
	case t.exists(`customer_groups WHERE doc ->> 'code' = ?`, in.Code):
		t.fail(conflict("a group with code %q already exists", in.Code))
	}
	g := &group{ID: t.nextID("group"), groupInput: in, stamps: t.stamps()}
	t.save("customer_groups", g.ID, g)
	return g
}

// listMembers gives an empty page for an unknown group, as the engine does.
func listMembers(c *call) (reply, error) {
	l := &listing{doc: "json_quote(email)", from: "members", order: "email"}
	l.filter("group_id = ?", c.pathID())
	return storedPage(c, l)
}

func (c *call) membership() (groupID int64, email string) {
	var in struct {
		Email string `json:"email"`
	}
	groupID = c.pathBody(&in)
	email, err := cleanEmail(in.Email)
	c.fail(err)
	return groupID, email
}

// addMember asks for no tax right, although joining an exempt group ends tax.
func addMember(c *call) (reply, error) {
	id, email := c.membership()
	if !c.exists("customer_groups WHERE id = ?", id) {
		return reply{}, errInternal // the engine leaves this to a foreign key
	}
	c.join(id, email)
	return noContent, nil
}

func (t *tx) join(groupID int64, email string) {
	t.exec(`INSERT OR IGNORE INTO members VALUES (?, ?)`, groupID, email)
}

func removeMember(c *call) (reply, error) {
	id, email := c.membership()
	c.exec(`DELETE FROM members WHERE group_id = ? AND email = ?`, id, email)
	return noContent, nil
}

func (t *tx) groupsOf(email string) []group {
	return documents[group](t, `SELECT doc FROM customer_groups JOIN members ON group_id = id WHERE email = ? ORDER BY id`, email)
}
