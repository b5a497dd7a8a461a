package llm

// ticksPerDollar is xAI's unit.
const ticksPerDollar = 1e10

// reportedCost is what services add to the usage of a reply. The fields take any type, because a reply must not fail
// over a price that is spelled in another way.
type reportedCost struct {
	Cost   any `json:"cost"`
	Parts  any `json:"cost_details"`
	OwnKey any `json:"is_byok"`
	Ticks  any `json:"cost_in_usd_ticks"`
}

// dollars is 0 where the service names no price. Alcove has no list of prices, which would go stale.
func (r reportedCost) dollars() float64 {
	cost := amount(r.Cost)
	if ownKey, _ := r.OwnKey.(bool); ownKey { // OpenRouter's cost is then only its fee, and the model's maker bills the rest
		details, _ := r.Parts.(map[string]any)
		cost += amount(details["upstream_inference_cost"])
	}
	if cost == 0 {
		return amount(r.Ticks) / ticksPerDollar
	}
	return cost
}

// amount leaves out what cannot be a price, so that a sum of them stays a number that JSON can hold.
func amount(value any) float64 {
	if number, _ := value.(float64); number > 0 && number < 1e18 {
		return number
	}
	return 0
}
