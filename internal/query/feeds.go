package query

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A feedState is how far a copy has read one feed.
type feedState struct {
	// readAt is when the last reading began, and works says that it succeeded.
	readAt time.Time
	works  bool
	// lists has a cursor for each id of for_each, or one under 0. They were listed at listedAt.
	lists    map[int]*cursor
	listedAt time.Time
}

// A cursor has the positions of a feed's newest rows. Positions are given out
// before the commit, so a lower one can appear late.
type cursor struct {
	seen map[int]bool
	// floor is the position below which every row counts as seen.
	floor  int
	newest int
}

// ErrOddFeed is that of a feed which answers, but cannot be followed.
var ErrOddFeed = errors.New("it is not as its declaration says")

const (
	// overlap is how many known rows a reading must reach.
	overlap   = 20
	firstPage = 50
	laterPage = 200
	// mostChanges is past where loading all is quicker.
	mostChanges = 5000
)

// A change is one to a record.
type change struct {
	kind string
	id   int
}

// readFeed needs the turn. isLost says that changes may have been missed.
func (c *shopCopy) readFeed(ctx context.Context, f *Feed, state *feedState) (changes []change, isLost bool, err error) {
	hadBegun := state.lists != nil
	lists := map[int]*cursor{}
	ids, err := f.listIDs(ctx, state)
	if err != nil {
		return nil, false, err
	}
	for _, id := range ids {
		known := state.lists[id]
		if known == nil && hadBegun {
			known = new(cursor)
		}
		more, moved, err := f.read(ctx, id, known)
		if isGone(err) && f.ForEach != nil {
			continue
		} else if err != nil {
			return nil, false, err
		}
		// A store that was reset, or restored from a backup, gives out its positions again.
		hasGoneBack := known != nil && moved.newest < known.newest
		changes, lists[id] = append(changes, more...), moved
		isLost = isLost || hasGoneBack || len(more) >= mostChanges
	}
	// A feed that could not be read before has told nothing of that time.
	isLost = isLost || (!hadBegun && !state.readAt.IsZero())
	state.lists = lists
	return changes, isLost, nil
}

func (f *Feed) listIDs(ctx context.Context, state *feedState) (ids []int, err error) {
	if f.ForEach == nil {
		return []int{0}, nil
	}
	if state.lists != nil && time.Since(state.listedAt) < passEvery {
		return slices.Sorted(maps.Keys(state.lists)), nil
	}
	began := time.Now()
	err = f.ForEach.each(ctx, map[string]any{}, func(rows []any, _ int) {
		for _, row := range rows {
			ids = append(ids, numberAt(row, "id"))
		}
	})
	if err == nil {
		state.listedAt = began
	}
	return ids, err
}

// read returns the changes that a cursor has not seen. Without one, it only finds the present.
func (f *Feed) read(ctx context.Context, id int, known *cursor) (changes []change, moved *cursor, err error) {
	moved = &cursor{seen: map[int]bool{}}
	for offset, limit, old := 0, firstPage, 0; ; offset, limit = offset+limit, laterPage {
		rows, err := f.page(ctx, id, limit, offset)
		if err != nil {
			return nil, nil, err
		}
		for _, row := range rows {
			position := numberAt(row, f.position)
			if known == nil || known.seen[position] || position < known.floor {
				old++
			} else {
				changes = append(changes, f.changeIn(row))
			}
			moved.seen[position], moved.floor, moved.newest = true, position, max(moved.newest, position)
		}
		if len(rows) < limit {
			moved.floor = 0
		}
		if len(rows) < limit || old >= overlap || len(changes) >= mostChanges {
			return changes, moved, nil
		}
	}
}

// page refuses rows in which changes would go unseen.
func (f *Feed) page(ctx context.Context, id, limit, offset int) ([]any, error) {
	input := map[string]any{"limit": limit, "offset": offset}
	if f.ForEach != nil {
		input["id"] = id
	}
	reply, err := f.List.Call(ctx, input)
	if err != nil {
		return nil, err
	}
	rows, err := recordsIn(reply.Data)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	for _, field := range []string{f.kind, f.id} {
		if field != "" && !slices.ContainsFunc(rows, func(row any) bool { return at(row, []string{field}) != nil }) {
			return nil, fmt.Errorf("%w: no row has %s", ErrOddFeed, field)
		}
	}
	if slices.ContainsFunc(rows, func(row any) bool { return numberAt(row, f.position) == 0 }) {
		return nil, fmt.Errorf("%w: a row has no number in %s", ErrOddFeed, f.position)
	}
	if numberAt(rows[0], f.position) < numberAt(rows[len(rows)-1], f.position) {
		return nil, fmt.Errorf("%w: it is not newest first by %s", ErrOddFeed, f.position)
	}
	return rows, nil
}

// Try reads the newest rows as a copy would, and counts them and the lists that they are in.
func (f *Feed) Try(ctx context.Context) (rows, lists int, err error) {
	ids, err := f.listIDs(ctx, new(feedState))
	if err != nil {
		return 0, 0, err
	}
	for _, id := range ids {
		page, err := f.page(ctx, id, firstPage, 0)
		if err != nil {
			return 0, 0, err
		}
		rows += len(page)
	}
	return rows, len(ids), nil
}

func (f *Feed) changeIn(row any) change {
	kind, _ := at(row, []string{f.kind}).(string)
	if f.record != "" {
		kind = f.record
	}
	return change{kind, numberAt(row, f.id)}
}

// numberAt also takes a number that is given as text. It is 0 if there is none.
func numberAt(row any, field string) int {
	value := at(row, []string{field})
	number, _ := value.(int)
	if text, isText := value.(string); isText {
		number, _ = strconv.Atoi(text)
	}
	return number
}

// changesOf reads names such as "order 6", as the trail has them.
func changesOf(records []string) (changes []change) {
	for _, name := range records {
		kind, id, _ := strings.Cut(name, " ")
		number, _ := strconv.Atoi(id) // one that is no number stands for any record of its kind
		changes = append(changes, change{kind, number})
	}
	return changes
}
