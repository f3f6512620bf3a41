//! One vocabulary of roles: macOS names, with Linux and web names mapped onto them.

use serde::{Serialize, Serializer};

macro_rules! roles {
    ($($variant:ident $name:literal [$($alias:literal),*],)*) => {
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
        pub enum Role {
            #[default]
            $($variant,)*
            Other(Box<str>),
        }

        impl Role {
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }

            /// The role with this macOS, AT-SPI or ARIA name.
            pub fn known(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The words that people and other platforms use for this role.
            pub fn aliases(&self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($alias),*],)*
                    Self::Other(_) => &[],
                }
            }
        }
    };
}

roles! {
    Group "AXGroup" ["group", "panel", "filler", "section", "form", "navigation", "region", "radiogroup"],
    Window "AXWindow" ["window", "frame"],
    Sheet "AXSheet" ["dialog", "alertdialog", "sheet", "alert", "file chooser"],
    WebArea "AXWebArea" ["iframe", "document web", "document frame"],
    StaticText "AXStaticText" ["text", "label", "static", "paragraph"],
    Heading "AXHeading" ["heading"],
    Image "AXImage" ["image", "img", "icon"],
    Button "AXButton" ["button", "push button", "toggle button", "push button menu", "table column header"],
    MenuButton "AXMenuButton" ["menu button"],
    Link "AXLink" ["link"],
    TextField "AXTextField" ["textbox", "field", "text field", "textfield", "entry", "input", "spinbutton"],
    TextArea "AXTextArea" ["textarea", "text area"],
    SearchField "AXSearchField" ["searchbox", "search field"],
    SecureTextField "AXSecureTextField" ["password", "password text"],
    ComboBox "AXComboBox" ["combobox"],
    PopUpButton "AXPopUpButton" ["select", "dropdown", "popup", "combo box"],
    CheckBox "AXCheckBox" ["checkbox", "check box", "switch"],
    RadioButton "AXRadioButton" ["radio", "radio button"],
    Slider "AXSlider" ["slider", "spin button"],
    ScrollBar "AXScrollBar" ["scrollbar", "scroll bar"],
    ScrollArea "AXScrollArea" ["scroll pane"],
    Progress "AXProgressIndicator" ["progressbar", "progress bar", "level bar"],
    Tab "AXTabButton" ["tab", "page tab"],
    TabGroup "AXTabGroup" ["tablist", "page tab list"],
    Toolbar "AXToolbar" ["toolbar", "tool bar"],
    StatusBar "AXStatusBar" ["status bar"],
    MenuBar "AXMenuBar" ["menubar", "menu bar"],
    MenuBarItem "AXMenuBarItem" ["menubaritem"],
    Menu "AXMenu" ["menu", "popup menu"],
    MenuItem "AXMenuItem" ["menuitem", "menu item", "option", "check menu item", "radio menu item", "menuitemcheckbox", "menuitemradio"],
    List "AXList" ["list", "listbox", "list box"],
    Table "AXTable" ["table", "grid", "tree table"],
    Outline "AXOutline" ["tree"],
    Row "AXRow" ["row", "listitem", "treeitem", "list item", "tree item", "table row"],
    Cell "AXCell" ["cell", "gridcell", "table cell", "columnheader"],
}

impl Role {
    /// Any role name. An unknown one is respelt in the macOS manner, in letters only.
    pub fn named(name: &str) -> Self {
        Self::known(name).unwrap_or_else(|| {
            let mut respelt = String::from("AX");
            for word in name.trim_start_matches("AX").split(|c: char| !c.is_ascii_alphanumeric()) {
                let mut letters = word.chars();
                respelt.extend(letters.next().map(|first| first.to_ascii_uppercase()));
                respelt.extend(letters);
            }
            Self::Other(respelt.into())
        })
    }

    /// Whether a selector's `role` means this one. A macOS name is exact; a word is broad.
    pub fn answers_to(&self, word: &str) -> bool {
        match word {
            "textbox" | "field" | "input" => self.is_editable(),
            "combobox" | "combo box" | "dropdown" => self.is_choice(),
            "button" => matches!(self, Self::Button | Self::MenuButton),
            "menu" => matches!(self, Self::Menu | Self::MenuBarItem),
            _ => self.name() == word || self.aliases().contains(&word),
        }
    }

    pub fn word(&self) -> &str {
        self.aliases().first().copied().unwrap_or(self.name())
    }

    pub fn is_editable(&self) -> bool {
        use Role::*;
        matches!(self, TextField | TextArea | SearchField | SecureTextField | ComboBox)
    }

    pub fn is_choice(&self) -> bool {
        matches!(self, Self::PopUpButton | Self::ComboBox)
    }

    pub fn is_check_box_or_radio(&self) -> bool {
        matches!(self, Self::CheckBox | Self::RadioButton)
    }

    pub fn is_menu_entry(&self) -> bool {
        matches!(self, Self::MenuBarItem | Self::MenuItem)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::StaticText | Self::Heading)
    }

    /// Whether the user can change its value.
    pub fn holds_value(&self) -> bool {
        self.is_editable() || matches!(self, Self::PopUpButton | Self::Slider | Self::ScrollBar)
    }

    pub fn is_control(&self) -> bool {
        use Role::*;
        let pressable =
            matches!(self, Button | MenuButton | Link | Tab | MenuBarItem | MenuItem | Row | Cell);
        pressable || self.is_check_box_or_radio() || (self.holds_value() && *self != ScrollBar)
    }

    /// Whether nothing can be inside it, whatever the indentation suggests.
    pub fn is_leaf(&self) -> bool {
        use Role::*;
        matches!(self, StaticText | Image | Button | Slider | Progress | StatusBar)
            || self.is_check_box_or_radio()
            || (self.is_editable() && *self != ComboBox)
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
