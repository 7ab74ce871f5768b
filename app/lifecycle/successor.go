package lifecycle

// GiveWay makes another request this one's successor, and closes this one if it is open.
func (r *Request) GiveWay(successorID, actor string) error {
	closed, err := r.Close(actor)
	if err != nil {
		return err
	}
	r.RevisedBy, r.Superseded = successorID, closed
	return r.tx.SetSuccessor(&r.Request)
}
