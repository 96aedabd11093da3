// Command serve shows a folder on localhost, as a plain file host would.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
)

func main() {
	port := flag.String("port", "8080", "the port on 127.0.0.1")
	flag.Parse()
	listener, err := net.Listen("tcp", "127.0.0.1:"+*port)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("open http://%s/", listener.Addr())
	log.Fatal(http.Serve(listener, http.FileServer(http.Dir(flag.Arg(0)))))
}
