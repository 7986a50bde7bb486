// Stand-ins for objects, reflection, garbage collection and delegates.

#pragma once

#include "Core.h"

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UINTERFACE(...)
#define UPROPERTY(...)
#define UFUNCTION(...)                                                                                                 \
    friend struct ::StandIn::FReflection;                                                                              \
    static inline const bool UE_BODY_AT(bFunction, __LINE__) = ::StandIn::NoteFunction(__FILE__);
#define UE_JOIN_BODY(File, Line) File##_##Line##_BODY
#define UE_BODY_AT(File, Line) UE_JOIN_BODY(File, Line)
#define GENERATED_BODY() UE_BODY_AT(CURRENT_FILE_ID, __LINE__)
#define PURE_VIRTUAL(Name, ...)                                                                                        \
    {                                                                                                                  \
        check(!#Name);                                                                                                 \
        __VA_ARGS__                                                                                                    \
    }

struct UClass {
    const UClass* Parent;
    const char* Name;
};

class UObject;

namespace StandIn {
/// Each makes an object of one reflected class.
inline std::vector<UObject* (*)()> Classes;
template <class T> UObject* Make() { return new T; }
template <class T> bool Register() { return Classes.push_back(&Make<T>), true; }

/// The path of the header, once for each reflected function. A macro cannot see the function's name.
inline std::vector<std::string> FunctionHeaders;
inline bool NoteFunction(const char* Header) { return FunctionHeaders.push_back(Header), true; }

/// A test defines it, to reach private functions as Unreal's reflection does.
struct FReflection;
} // namespace StandIn

/// What Unreal's header tool would write in a class.
#define STAND_IN_CLASS(Class, Base)                                                                                    \
  public:                                                                                                              \
    using Super = Base;                                                                                                \
    static UClass* StaticClass() {                                                                                     \
        static UClass Own{Base::StaticClass(), #Class};                                                                \
        return &Own;                                                                                                   \
    }                                                                                                                  \
    const UClass* GetClass() const override { return StaticClass(); }

class UWorld;
struct FPropertyChangedEvent {};

class UObject {
  public:
    UObject();
    UObject(const UObject&) = delete;
    virtual ~UObject();

    static UClass* StaticClass() {
        static UClass Own{nullptr, "UObject"};
        return &Own;
    }
    virtual const UClass* GetClass() const { return StaticClass(); }
    virtual const void* FindInterface(const UClass*) const { return nullptr; }
    virtual UWorld* GetWorld() const { return Outer ? Outer->GetWorld() : nullptr; }
#if WITH_EDITOR
    virtual void PostEditChangeProperty(FPropertyChangedEvent&) {}
    virtual void PostEditUndo() {}
#endif

    bool IsA(const UClass* Class) const;
    template <class Interface> bool Implements() const { return FindInterface(Interface::StaticClass()) != nullptr; }
    template <class T> T* GetTypedOuter() const;
    uint32 GetUniqueID() const { return InternalIndex; }
    FName GetFName() const { return NamePrivate; }
    FString GetName() const { return NamePrivate.ToString(); }
    FString GetPathName() const { return GetName(); }
    void Modify() {}
    void MarkAsGarbage() { bGarbage = true; }

    /// An index is used again once its object has been collected, but a serial number never is.
    static inline std::vector<UObject*> AllObjects = {nullptr};
    UObject* Outer = nullptr;
    FName NamePrivate;
    uint32 InternalIndex = 0;
    uint32 SerialNumber = 0;
    bool bGarbage = false;
};

class UInterface : public UObject {
    STAND_IN_CLASS(UInterface, UObject)
};

inline bool IsValid(const UObject* Object) { return Object && !Object->bGarbage; }
inline FString GetPathNameSafe(const UObject* Object) { return Object ? Object->GetPathName() : L"None"; }

template <class T> class TWeakObjectPtr {
  public:
    TWeakObjectPtr() = default;
    TWeakObjectPtr(std::nullptr_t) {}
    TWeakObjectPtr(T* Object) : Index(Object ? Object->InternalIndex : 0), Serial(Object ? Object->SerialNumber : 0) {}

    T* Get(bool bEvenIfGarbage = false) const {
        UObject* Object = UObject::AllObjects[Index];
        const bool bLives = Object && Object->SerialNumber == Serial;
        return bLives && (bEvenIfGarbage || !Object->bGarbage) ? reinterpret_cast<T*>(Object) : nullptr;
    }
    bool IsValid(bool bEvenIfGarbage = false) const { return Get(bEvenIfGarbage) != nullptr; }
    T* operator->() const { return check(IsValid()), Get(); }
    bool operator==(const TWeakObjectPtr& B) const { return Serial == B.Serial; }

  private:
    uint32 Index = 0;
    uint32 Serial = 0;
};

/// A collection sets it to null, as it does a property's.
template <class T> class TObjectPtr {
  public:
    TObjectPtr() = default;
    TObjectPtr(std::nullptr_t) {}
    TObjectPtr(T* Object) : Weak(Object) {}

    T* Get() const { return Weak.Get(true); }
    operator T*() const { return Get(); }
    T* operator->() const { return check(Get()), Get(); }
    T& operator*() const { return *operator->(); }

  private:
    TWeakObjectPtr<T> Weak;
};

/// Here only what is marked as garbage is ever collected.
template <class T> class TStrongObjectPtr : public TObjectPtr<T> {
  public:
    explicit TStrongObjectPtr(T* Object) : TObjectPtr<T>(Object) {}
};

template <class To, class From> auto* Cast(From* Object) {
    using Result = std::conditional_t<std::is_const_v<From>, const To, To>;
    std::conditional_t<std::is_const_v<From>, const UObject, UObject>* Base = Object;
    return Base && Base->IsA(To::StaticClass()) ? static_cast<Result*>(Base) : nullptr;
}

template <class T> T* UObject::GetTypedOuter() const {
    return !Outer || Cast<T>(Outer) ? Cast<T>(Outer) : Outer->GetTypedOuter<T>();
}

template <class T> T* NewObject(UObject* Outer = nullptr, FName Name = NAME_None) {
    T* Object = new T;
    Object->Outer = Outer;
    Object->NamePrivate = Name.IsNone() ? FName(*StandIn::Widen(T::StaticClass()->Name)) : Name;
    return Object;
}

template <class T> T* GetMutableDefault() {
    static T* const Default = NewObject<T>();
    return Default;
}

template <class T> const T* GetDefault() { return GetMutableDefault<T>(); }

enum EObjectFlags { GARBAGE_COLLECTION_KEEPFLAGS };

/// It deletes what has been marked as garbage, and all that is inside that.
void CollectGarbage(EObjectFlags KeepFlags);

template <class... Args> class TMulticastDelegate {
  public:
    template <class T, class Method> void AddUObject(T* Object, Method Member) {
        AddWeakLambda(Object, [=](Args... Arguments) { (Object->*Member)(Arguments...); });
    }
    template <class T, class Base> void AddDynamic(T* Object, void (Base::*Member)(Args...)) {
        AddUObject(Object, Member);
    }
    void AddWeakLambda(UObject* Object, std::function<void(Args...)> Call) {
        Bindings.push_back(std::make_shared<FBinding>(FBinding{Object, std::move(Call)}));
    }
    void RemoveAll(const UObject* Object) {
        for (const auto& Binding : Bindings)
            if (Binding->Object.Get(true) == Object) Binding->Object = nullptr;
    }
    void Broadcast(Args... Arguments) const {
        for (const auto& Binding : std::vector(Bindings))
            if (Binding->Object.IsValid()) Binding->Call(Arguments...);
    }

  private:
    struct FBinding {
        TWeakObjectPtr<UObject> Object;
        std::function<void(Args...)> Call;
    };
    std::vector<std::shared_ptr<FBinding>> Bindings;
};

using FSimpleMulticastDelegate = TMulticastDelegate<>;

#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, A, NameA)                                                    \
    class Name : public TMulticastDelegate<A> {}
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_FourParams(Name, A, NameA, B, NameB, C, NameC, D, NameD)                    \
    class Name : public TMulticastDelegate<A, B, C, D> {}
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_FiveParams(Name, A, NameA, B, NameB, C, NameC, D, NameD, E, NameE)          \
    class Name : public TMulticastDelegate<A, B, C, D, E> {}

struct FCoreUObjectDelegates {
    static FSimpleMulticastDelegate& GetPostGarbageCollect() {
        static FSimpleMulticastDelegate Delegate;
        return Delegate;
    }
};

struct FFilePath {
    FString FilePath;
};

class UDataAsset : public UObject {
    STAND_IN_CLASS(UDataAsset, UObject)
};

class UBlueprintFunctionLibrary : public UObject {
    STAND_IN_CLASS(UBlueprintFunctionLibrary, UObject)
};

class UDeveloperSettings : public UObject {
    STAND_IN_CLASS(UDeveloperSettings, UObject)
    virtual FName GetCategoryName() const { return NAME_None; }
};
