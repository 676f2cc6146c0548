// Texts on their own, to find out whether they can be printed.
#import "style.typ": base
#import "data.typ": data

#show: base.with("Sample", "a4")
#for item in data.texts { block(item) }
