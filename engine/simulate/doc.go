// Package simulate makes recordings of imperfect radios whose truth is known,
// and the chaotic series of the natural-measure paper.
//
// A [Protocol] says what is sent, a [Radio] how one transmitter departs from
// the ideal, and a [Scene] what happens between it and the stored samples. A
// [Device] pairs a radio with an id, and the two are independent: one radio can
// send five ids, and a stranger can copy an owner's. A [Campaign] records a
// whole fleet, in memory or as labelled SigMF, and a [Series] saves the orbits of
// chaotic systems.
//
// Each burst is a function of continuous time, so it starts between samples,
// with a random phase, at any sample rate. It passes through the modulator, the
// I/Q mixer, the power ramp, the amplifier, the oscillator, the echoes and the
// receiver's anti-alias filter; the receiver then adds noise and its own
// offset, and quantises. The same seed gives the same samples.
package simulate
