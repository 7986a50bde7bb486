// It runs by itself, against a library whose every function aborts, as a call into a missing DLL does on Windows.

#include <map>
#include <set>

#include "AnimNode_TalusBoneChain.h"
#include "TalusBesideSample.h"
#include "TalusBoneChainComponent.h"
#include "TalusCharacterComponent.h"
#include "TalusDestructibleAsset.h"
#include "TalusDestructibleMeshComponent.h"
#include "TalusJointComponent.h"
#include "TalusLinkComponent.h"
#include "TalusRagdollComponent.h"
#include "TalusStandInComponent.h"
#include "TalusTestWorld.h"
#include "TalusTraceLibrary.h"
#include "TalusVehicleComponent.h"

namespace
{
/** Calls functions on every object that has them, with arguments that ask for work, and expects nothing back. */
class FIdleCaller
{
public:
	FIdleCaller(FAutomationTestBase& InTest, UPrimitiveComponent& InContext) : Test(InTest), Context(InContext) {}

	/** The names of those that have been called, by the header of their class. */
	std::map<std::string, std::set<std::string>> Called;

	template <class Class, class... Functions> void CallAll(std::pair<const char*, Functions>... Each)
	{
		Header = std::string(Class::StaticClass()->Name + 1) + ".h";
		((Name = Each.first, Call(Each.second)), ...);
	}

private:
	template <class Class, class Result, class... Args> void Call(Result (Class::*Function)(Args...) const)
	{
		CallOnEach<Class, Args...>(Function);
	}

	template <class Class, class Result, class... Args> void Call(Result (Class::*Function)(Args...))
	{
		CallOnEach<Class, Args...>(Function);
	}

	template <class Result, class... Args> void Call(Result (*Function)(Args...)) { Invoke<Args...>(Function); }

	template <class Class, class... Args, class Member> void CallOnEach(Member Function)
	{
		for (UObject* Object : std::vector(UObject::AllObjects))
		{
			if (Class* Own = Cast<Class>(Object); Own && Own->GetWorld() == Context.GetWorld())
			{
				Invoke<Args...>([&](auto&... Values) { return (Own->*Function)(Values...); });
			}
		}
	}

	template <class... Args, class Callable> void Invoke(Callable Function)
	{
		Called[Header].insert(Name);
		const auto Run = [&](std::decay_t<Args>... Values) {
			if constexpr (std::is_void_v<decltype(Function(Values...))>)
			{
				Function(Values...);
			}
			else
			{
				ExpectEmpty(Function(Values...));
			}
			(ExpectEmptyOutput<Args>(Values), ...);
		};
		Run(Argument<std::decay_t<Args>>()...);
	}

	template <class T> T Argument() const
	{
		if constexpr (std::is_convertible_v<UPrimitiveComponent*, T> && std::is_pointer_v<T>)
		{
			return &Context;
		}
		else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, FVector>)
		{
			return T(1);
		}
		else if constexpr (std::is_same_v<T, FRotator>)
		{
			return FRotator(0, 0, 0);
		}
		else
		{
			return T();
		}
	}

	template <class Arg, class T> void ExpectEmptyOutput(const T& Value)
	{
		if constexpr (std::is_same_v<Arg, T&>)
		{
			ExpectEmpty(Value);
		}
	}

	template <class T> void ExpectEmpty(const T& Value)
	{
		Test.TestTrue(*StandIn::Widen((Header + ": " + Name + " gives nothing").c_str()), IsEmpty(Value));
	}

	bool IsEmpty(double Number) const { return Number == (Name == "FindChunk" ? INDEX_NONE : 0); }
	bool IsEmpty(const FVector& Vector) const { return Vector.Size() == 0.0; }
	bool IsEmpty(const FTransform& Pose) const { return IsEmpty(Pose.TransformPosition(FVector(1.0)) - FVector(1.0)); }
	bool IsEmpty(const FHitResult& Hit) const { return !Hit.bBlockingHit && !Hit.GetComponent(); }
	template <class T> bool IsEmpty(const TArray<T>& Array) const { return Array.IsEmpty(); }

	/** These only follow Unreal's attachments. */
	bool IsEmpty(const UObject* Object) const { return !Object || Name == "GetTarget" || Name == "FindFor"; }

	FAutomationTestBase& Test;
	UPrimitiveComponent& Context;
	std::string Header;
	std::string Name;
};
}

#define CALL(Function) std::make_pair(#Function, &T::Function)

struct StandIn::FReflection
{
	static void CallEveryFunction(FIdleCaller& Test)
	{
		{
			using T = UTalusBodyComponent;
			Test.CallAll<T>(CALL(SetSimulatePhysics));
		}
		{
			using T = UTalusBoneChainComponent;
			Test.CallAll<T>(CALL(ApplySettings), CALL(ResetDynamics));
		}
		{
			using T = UTalusCharacterComponent;
			Test.CallAll<T>(CALL(AddInputVector), CALL(Jump), CALL(Launch), CALL(SetWantsToCrouch), CALL(IsCrouching),
				CALL(IsMovingOnGround), CALL(IsCrushed), CALL(GetMovementVelocity), CALL(GetFloor));
		}
		{
			using T = UTalusComponent;
			Test.CallAll<T>(CALL(ApplySettings), CALL(GetTarget));
		}
		{
			using T = UTalusDestructibleAsset;
			Test.CallAll<T>(CALL(Fracture), CALL(Import));
		}
		{
			using T = UTalusDestructibleMeshComponent;
			Test.CallAll<T>(CALL(ApplyRadialDamage), CALL(ApplyChunkDamage), CALL(Shoot), CALL(FindChunk),
				CALL(FractureChildren), CALL(Repair), CALL(ResetDestructible), CALL(GetNumPieces), CALL(TakeHit),
				CALL(TakePointDamage), CALL(TakeRadialDamage));
		}
		{
			using T = UTalusJointComponent;
			Test.CallAll<T>(CALL(SetAxis), CALL(GetPosition), CALL(GetLoad), CALL(IsBroken), CALL(Repair));
		}
		{
			using T = UTalusLinkComponent;
			Test.CallAll<T>(CALL(ClientReceive_Implementation), CALL(ServerReceive_Implementation));
		}
		{
			using T = UTalusPhysicsComponent;
			Test.CallAll<T>(CALL(FindFor), CALL(AddImpulse), CALL(AddImpulseAtLocation), CALL(AddForce),
				CALL(AddAngularImpulseInRadians), CALL(AddTorqueInRadians), CALL(GetLinearVelocity),
				CALL(SetLinearVelocity), CALL(GetAngularVelocityInRadians), CALL(SetAngularVelocityInRadians),
				CALL(GetMass), CALL(IsAsleep), CALL(WakeUp), CALL(PutToSleep), CALL(SetCustomGravity),
				CALL(ClearCustomGravity));
		}
		{
			using T = UTalusRagdollComponent;
			Test.CallAll<T>(CALL(SetMotionBelow), CALL(SetSimulatePhysics));
		}
		{
			using T = UTalusSubsystem;
			Test.CallAll<T>(CALL(AddRadialImpulse), CALL(ApplyRadialDamage), CALL(Explode), CALL(SaveDamage),
				CALL(LoadDamage), CALL(GetGravityAt), CALL(Recenter));
		}
		{
			using T = UTalusTraceLibrary;
			Test.CallAll<T>(CALL(LineTraceSingle), CALL(LineTraceMulti), CALL(LineTraceSingleForObjects),
				CALL(LineTraceMultiForObjects), CALL(LineTraceSingleByProfile), CALL(LineTraceMultiByProfile),
				CALL(SphereTraceSingle), CALL(SphereTraceMulti), CALL(SphereTraceSingleForObjects),
				CALL(SphereTraceMultiForObjects), CALL(BoxTraceSingle), CALL(BoxTraceMulti), CALL(CapsuleTraceSingle),
				CALL(CapsuleTraceMulti), CALL(SphereOverlapActors));
		}
		{
			using T = UTalusVehicleComponent;
			Test.CallAll<T>(CALL(SetInput), CALL(GetForwardSpeed), CALL(GetWheelTransform));
		}
	}
};

#undef CALL

TALUS_TEST(FNoLibraryTest, "NoLibrary.ThePluginSaysSoOnceAndALevelPlays")
bool FNoLibraryTest::RunTest(const FString& Parameters)
{
	// Unreal makes each class's default object before the module starts, and so before any library is loaded.
	for (const auto Make : StandIn::Classes)
	{
		Make();
	}
	FPlatformProcess::bDllIsMissing = true;
	AddExpectedError(L"Win64/talus.dll is missing", EAutomationExpectedErrorFlags::Contains, 1);
	StandIn::StartModules();

	FTalusTestWorld Game;
	UStaticMeshComponent* Own = Game.AddWall(FVector::ZeroVector);
	auto* Wall = Game.Add<UTalusDestructibleMeshComponent>(Own);
	Wall->DestructibleAsset = NewObject<UTalusDestructibleAsset>(Game.World);
	Wall->DestructibleAsset->SourceMesh = Own->GetStaticMesh();
	Wall->DestructibleAsset->Fracture();
	Game.Add<UTalusJointComponent>(Game.AddCrate(FVector(0, 0, 300))->GetTarget());
	Game.Add<UTalusCharacterComponent>(nullptr);
	Game.Run(0.5);
	TestTrue(L"the wall is Unreal's", !UTalusSubsystem::Get(Wall) && Own->IsCollisionEnabled() && !Own->bHiddenInGame);
	return true;
}

// The test above has started the modules. Any error in the log fails this one.
TALUS_TEST(FNoLibraryCallsTest, "NoLibrary.EveryReflectedFunctionGivesNothing")
bool FNoLibraryCallsTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UStaticMeshComponent* Own = Game.AddWall(FVector::ZeroVector);
	auto* Wall = Game.Add<UTalusDestructibleMeshComponent>(Own);
	Wall->DestructibleAsset = NewObject<UTalusDestructibleAsset>(Game.World);
	Wall->DestructibleAsset->SourceMesh = Own->GetStaticMesh();
	USceneComponent* Crate = Game.AddCrate(FVector(0, 0, 300))->GetTarget();
	Game.Add<UTalusJointComponent>(Crate);
	Game.Add<UTalusVehicleComponent>(Crate);
	Game.Add<UTalusCharacterComponent>(nullptr);
	NewObject<UTalusLinkComponent>(Crate->GetOwner())->RegisterComponent();

	auto* Tail = NewObject<USkinnedAsset>(Game.World);
	Tail->Skeleton = {{L"Root", L"Tip"}, {INDEX_NONE, 0}, {FTransform(), FTransform(FVector(50, 0, 0))}};
	auto* Cape = Game.Add<UTalusBoneChainComponent>(nullptr);
	Cape->SetSkinnedAsset(Tail);
	Cape->Settings.Chains.AddDefaulted_GetRef().RootBone = L"Root";
	FAnimNode_TalusBoneChain Node;
	Node.Settings = Cape->Settings;
	auto* Animated = Game.Add<USkeletalMeshComponent>(nullptr);
	Animated->SetSkinnedAsset(Tail);
	Animated->Node = &Node;
	Game.Add<UTalusRagdollComponent>(Animated);

	FIdleCaller Caller(*this, *Own);
	StandIn::FReflection::CallEveryFunction(Caller);
	Game.Run(0.1);
	StandIn::FReflection::CallEveryFunction(Caller);
	Game.Run(0.1);
	TestTrue(L"the asset is as it was", Wall->DestructibleAsset->Modules.IsEmpty());
	TestEqual(L"the crate stays", Crate->GetComponentLocation(), FVector(0, 0, 300), 0.0f);
	TestEqual(L"the cape keeps its pose", Cape->GetBoneTransform(1).GetLocation(), FVector(50, 0, 0), 0.001f);
	TestEqual(L"the node passes its pose", Animated->GetBoneTransform(1).GetLocation(), FVector(50, 0, 0), 0.001f);

	std::map<std::string, int32> Declared;
	for (const std::string& Path : StandIn::FunctionHeaders)
	{
		// The game implements the ground provider's.
		if (Path.find("TalusTests/") == Path.npos && !Path.ends_with("TalusGroundProvider.h"))
		{
			++Declared[Path.substr(Path.rfind('/') + 1)];
		}
	}
	TestEqual(L"classes with functions", static_cast<int32>(Declared.size()), static_cast<int32>(Caller.Called.size()));
	for (const auto& [Header, Count] : Declared)
	{
		const FString What = StandIn::Widen(("the count in CallEveryFunction for " + Header).c_str());
		TestEqual(*What, static_cast<int32>(Caller.Called[Header].size()), Count);
	}
	return true;
}

TALUS_TEST(FNoLibraryNativeTest, "NoLibrary.WhatOnlyCppReachesFailsWithAStatus")
bool FNoLibraryNativeTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	auto* Wall = Game.Add<UTalusDestructibleMeshComponent>(Game.AddWall(FVector::ZeroVector));
	auto* Piece = Game.Add<UTalusStandInComponent>(Wall);
	Game.BeginPlay();
	auto* Sample = Game.World->SpawnActor<ATalusBesideSample>(FVector(500, 0, 0), FRotator(0, 90, 0));
	Game.Run(0.1);
	Sample->Destroy();

	const talus::Status Woken = Wall->GetBody().wake();
	TestTrue(L"the cause", Woken.code() == TALUS_STATUS_SYSTEM && std::strstr(Woken.message(), "not loaded"));
	TestTrue(L"no world", !talus::World::create() && talus::abi_version() == 0);
	TestTrue(L"the C interface", ::talus_world_step({}, 0.1f) == TALUS_STATUS_SYSTEM);
	TestTrue(L"a def has no defaults", Wall->Substance.ToNative().size == 0 && talus_body_def().size == 0);

	UTalusSubsystem* Idle = Game.World->GetSubsystem<UTalusSubsystem>();
	Idle->SetQueryHandler(nullptr);
	Idle->DrainStandIns();
	FHitResult Hit;
	TestFalse(L"a trace",
		Idle->GetQueries().LineTraceSingleByChannel(Hit, FVector(0, 0, 500), FVector::ZeroVector, ECC_Visibility));

	Wall->BeforeStep(0.1f);
	Wall->CatchUp();
	TestTrue(L"no state", Wall->SaveState().IsEmpty());
	Piece->SetChunks(Wall->GetDestructible(), {0});
	Piece->AddRadialImpulse(FVector::ZeroVector, 100.0f, 100.0f, RIF_Linear, false);
	TestTrue(L"no hulls", Piece->GetBodySetup()->AggGeom.ConvexElems.IsEmpty());
	return true;
}
