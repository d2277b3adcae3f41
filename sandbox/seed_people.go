package sandbox

import "fmt"

// shopper is a made-up customer and the sales tax where they live.
type shopper struct {
	contact
	email string
	taxBP int64
}

var (
	firstNames = []string{
		"Ava", "Ben", "Chloe", "Diego", "Elena", "Farid", "Grace", "Hiro", "Imani", "Jonas", "Kavya", "Liam", "Mei",
	}
	lastNames = []string{
		"Carter", "Okafor", "Nguyen", "Silva", "Patel", "Novak", "Reyes", "Kim", "Larsen", "Haddad", "Moreau", "Brooks", "Rossi", "Walsh",
	}
	streets = []string{"Example Street", "Sample Avenue", "Placeholder Road", "Specimen Lane", "Demo Court"}
	// The first town has no sales tax, which keeps the known orders' totals round.
	towns = []struct {
		city, state, postalCode, areaCode string
		taxBP                             int64
	}{
		{"Portland", "OR", "97205", "503", 0},
		{"Austin", "TX", "78701", "512", 825},
		{"Denver", "CO", "80202", "303", 880},
		{"Boston", "MA", "02108", "617", 625},
		{"Madison", "WI", "53703", "608", 550},
	}
)

// shopperCount is how many distinct names there are: the two lists of names
// have lengths with no common factor, so stepping through both gives every pair.
var shopperCount = len(firstNames) * len(lastNames)

func nthShopper(n int) shopper {
	first, last, town := firstNames[n%len(firstNames)], lastNames[n%len(lastNames)], towns[n%len(towns)]
	name := first + " " + last
	mailbox := fold(first + "." + last)
	if n >= shopperCount { // a larger shop has namesakes
		mailbox += fmt.Sprint(1 + n/shopperCount)
	}
	return shopper{
		email: mailbox + "@example.com", taxBP: town.taxBP,
		contact: contact{
			Name:  name,
			Phone: fmt.Sprintf("+1%s55501%02d", town.areaCode, n%100), // 555-01xx is reserved for fiction
			Address: address{
				Name: name, Line1: fmt.Sprintf("%d %s", 10+7*n, streets[n/len(towns)%len(streets)]),
				City: town.city, State: town.state, PostalCode: town.postalCode, Country: "US",
			},
		},
	}
}
