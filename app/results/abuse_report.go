package results

import (
	"sayso/app/wire"
	"sayso/store"
)

// DescribeReport returns a report of abuse as it is listed. title is that of its copy of the request, if it has one.
func DescribeReport(r store.Report, title string) wire.Report {
	return wire.Report{
		RequestID: r.RequestID, Key: r.KeyName, At: r.At, Reason: r.Reason, Comment: r.Comment, Title: title, SawEarlier: r.SawEarlier, KeptUntil: r.KeepUntil,
	}
}
