package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A contract is made up, so its answers are known. Notice is a number of days or months, or empty if it names none.
type contract struct {
	paragraphs []string
	renews     bool
	notice     []string // the ways to write it
}

var (
	suppliers = strings.Fields("Alder Brightwell Corvane Dunmore Eastlake Fenwick Galloway Hartline Ivers Juniper Kestrel Larkin")
	trades    = []string{"Cleaning", "Logistics", "Software", "Catering", "Security", "Print", "Energy"}
	periods   = [][]string{
		{"thirty (30) days", "30", "thirty"}, {"sixty days", "60", "sixty"}, {"90 days", "90", "ninety"},
		{"forty-five (45) days", "45", "forty-five"}, {"six months", "6", "six"}, {"three (3) months", "3", "three"},
	}
	renewing = []string{
		"Term. This Agreement runs for two years from the start date and renews automatically for further periods of one year.",
		"Duration. After the first twelve months this Agreement is extended by another twelve months each time, without any act of the parties.",
		"Term and renewal. The initial term is three years. It then rolls over from year to year unless a party has ended it.",
		"Life of the contract. At the end of each contract year a new contract year begins by itself on the same terms.",
	}
	expiring = []string{
		"Term. This Agreement runs for two years from the start date and does not renew automatically.",
		"Duration. This Agreement expires after twelve months. It may be renewed only if both parties sign a new order form.",
		"Term and renewal. The term is three years, after which this Agreement lapses. There is no tacit extension.",
		"Life of the contract. The contract ends on its second anniversary, and any continuation needs a fresh written agreement.",
	}
	notices = []string{
		"Termination. Either party may terminate this Agreement by giving the other %s written notice.",
		"Ending the contract. A party that wishes to end this Agreement must tell the other in writing at least %s beforehand.",
		"Cancellation. The notice period for ordinary termination is %s, counted from the day on which the letter arrives.",
		"Exit. The Customer or the Supplier may withdraw from this Agreement, without giving a reason, on notice of %s.",
	}
	// Several of these have a notice, a period or a renewal of their own.
	clauses = []string{
		"Services. The Supplier shall perform the services described in the order form with reasonable skill and care, using staff who are suitably trained. It shall keep to the Customer's site rules, and shall not replace a key person without first consulting the Customer. Work outside the order form is charged only if it was ordered in writing.",
		"Payment. The Supplier shall invoice monthly in arrears. The Customer shall pay each correct invoice within 21 days of receiving it, by transfer to the account named on it. Late sums bear interest at four per cent above the base rate. The Customer may hold back a disputed part if it gives its reasons.",
		"Prices. Prices are fixed for the first year and exclude value added tax. After that the Supplier may raise them once a year, by no more than the consumer price index, on 75 days notice. Travel is reimbursed at cost where the Customer has agreed to it beforehand.",
		"Confidentiality. Each party shall keep secret whatever it learns of the other's business, and shall use it only to perform this Agreement. This does not cover what is public, or what a court orders to be disclosed. The duty survives termination for five years.",
		"Insurance. The Supplier shall hold public liability insurance of at least two million euros for each event. It shall renew the policy every year and show the certificate on request. The cover does not limit what the Supplier owes under this Agreement.",
		"Liability. Neither party is liable for lost profit or for indirect loss. Each party's total liability in a year is limited to the fees paid in that year. Nothing here limits liability for death, personal injury or fraud, or for anything else that the law does not allow to be limited.",
		"Audit. The Customer may inspect the Supplier's records once a year, in business hours and on ten working days notice. The Supplier shall give reasonable help at no charge. If an audit shows overcharging, the Supplier shall repay it together with the cost of the audit.",
		"Data protection. The Supplier shall process personal data only on the Customer's instructions, and shall protect it with suitable technical measures. It shall report a breach within 48 hours. When the services end it shall return or erase the data, as the Customer chooses.",
		"Intellectual property. Each party keeps the rights that it had before. Reports and other results that are made for the Customer belong to the Customer once they are paid for. The Supplier may go on using its general methods and know-how for others.",
		"Subcontracting. The Supplier may use subcontractors only with the Customer's consent, which shall not be withheld without good reason. It answers for their acts as for its own, and shall bind them to the same duties of secrecy.",
		"Force majeure. A party is excused for as long as flood, fire, war, strike or a like event beyond its control prevents it from performing. It shall tell the other promptly and do what it can to limit the effect. Fees are not due for services that were not given.",
		"Service levels. The Supplier shall answer a fault report within four hours and mend the fault within two working days. For each day of delay the Customer is credited one per cent of the monthly fee, up to a fifth of it. Planned maintenance is announced a week ahead.",
		"Notices. A notice must be in writing and sent by registered post or by hand to the address on the first page. It takes effect when it is delivered. Day-to-day messages about the services may be sent by e-mail to the named contacts.",
		"Assignment. Neither party may transfer this Agreement without the consent of the other, except to a company of its own group that takes over the whole business. The Supplier shall tell the Customer of any change in who controls it.",
		"Disputes. The managers of both parties shall first meet to settle a dispute. If they have not done so within 20 days, either may go to the courts at the Customer's seat. The Supplier shall go on with the services in the meantime.",
		"Whole agreement. This document and its order form are all that the parties have agreed on the subject. A change must be in writing and signed by both. If one clause is void, the others stand, and the parties shall replace it with a valid one that comes closest.",
		"Equipment. The Supplier brings its own tools and materials, and keeps them safe and in good repair. Keys and passes that the Customer hands over remain its property and shall be returned on the last day of work. A lost key is charged at the cost of new locks.",
		"Reporting. The Supplier shall send a report in the first week of each quarter that lists the work done, the faults reported and the credits due. The parties shall meet twice a year to review it and to agree on improvements.",
	}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func newContract(random *rand.Rand) contract {
	one := contract{renews: random.IntN(2) == 0}
	body := append([]string{pick(random, expiring)}, clauses...)
	if one.renews {
		body[0] = pick(random, renewing)
	}
	if random.IntN(10) > 0 {
		period := pick(random, periods)
		body, one.notice = append(body, fmt.Sprintf(pick(random, notices), period[0])), period[1:]
	}
	random.Shuffle(len(body), func(a, b int) { body[a], body[b] = body[b], body[a] })
	one.paragraphs = []string{
		"Service agreement",
		fmt.Sprintf("This Agreement is made between %s %s Ltd (the Supplier) and Marlow Foods Ltd (the Customer).", pick(random, suppliers), pick(random, trades)),
	}
	for i, clause := range body {
		title, text, _ := strings.Cut(clause, ". ")
		one.paragraphs = append(one.paragraphs, "", fmt.Sprintf("%d. %s", i+1, title), text, "")
	}
	return one
}
