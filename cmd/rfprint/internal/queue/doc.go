// Package queue shares a batch's pieces among workers through a NATS JetStream
// work queue.
//
// A message only says where a job's folder is, and which piece to score.
// JetStream may deliver one twice, and after a crash may lose one that it had
// acknowledged, so the folder is the truth: Dispatch keeps queueing every piece
// that has neither a part nor a message.
package queue
