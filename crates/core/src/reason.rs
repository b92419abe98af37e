//! Why something that could have been a secret was passed.

macro_rules! reasons {
    ($($variant:ident $id:literal $description:literal,)*) => {
        /// The exit that a heuristic took.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Reason {
            $(#[doc = $description] $variant,)*
        }

        impl Reason {
            pub(crate) fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            pub(crate) fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => $description,)*
                }
            }
        }
    };
}

reasons! {
    OrdinaryName "ordinary-name" "the name announces no secret",
    NamesSomethingElse "names-something-else" "the name is that of an id, a path, a hash or another thing",
    PublicName "public-name" "the name says that the value is public",
    OrdinaryKey "ordinary-key" "the name is that of a key or token which opens nothing, such as a cache key",
    TooFarFromName "too-far-from-name" "so weak a name counts only just before a long generated value",
    Expression "expression" "the value is code, not a literal",
    TooShort "too-short" "the value is too short",
    TooLong "too-long" "the value is too long for a password that is not generated",
    InATest "in-a-test" "in a test, fixture or translation, or beside an example host, only a long generated value counts",
    NotGenerated "not-generated" "this name or place needs a generated value, and the value does not look generated",
    CouldBeAnId "could-be-an-id" "the value could be a hash or an id, and its name or place is too weak to say otherwise",
    FewLetters "few-letters" "the value is a number, a date or symbols",
    SpeaksOfASecret "speaks-of-a-secret" "the value holds a word such as key or password, so it reads as a label or a secret's name",
    Sentence "sentence" "the value reads as a sentence",
    Identifier "identifier" "the value reads as a variable, a constant or a setting",
    PlainWords "plain-words" "the value is plain words, without the digits or symbols of a password",
    WeakTie "weak-tie" "the value only stands near the name, and is not unmistakably a password",
    Location "location" "the value is a path, a file or an address",
    Pattern "pattern" "the value is a regular expression, a format or escaped text",
    Version "version" "the value is a version number",
    Reference "reference" "the value is a variable, a template or a pointer into a secret store",
    Hash "hash" "the value is a hash, a checksum or a commit id",
    Published "published" "the value has the shape of a public key, a signature or a public id",
    MadeUp "made-up" "the value is a placeholder: filled in, elided, counting or saying so",
    Stock "stock-password" "the value is made only of stock words, such as admin and password",
    HarmlessJwt "harmless-jwt" "the token is unsigned, a documentation sample or meant to be published",
    PgpKeyId "pgp-key-id" "the value is the public id of a PGP key",
    IdBlock "id-block" "the value stands in a block of ids or checksums",
    PublicByDesign "public-by-design" "the key stands in a setting that hands it to every visitor",
    PartOfAFileName "part-of-a-file-name" "the vendor's prefix is part of a file's name",
    NoKeyBody "no-key-body" "the armour of a private key holds too little generated text",
    Allowed "allowed" "a marker or the config allows it, or switches its rule off",
}

impl Reason {
    /// Takes this exit if `holds`.
    pub(crate) fn when(self, holds: bool) -> Result<(), Self> {
        if holds { Err(self) } else { Ok(()) }
    }

    pub(crate) fn unless(self, holds: bool) -> Result<(), Self> {
        self.when(!holds)
    }
}
