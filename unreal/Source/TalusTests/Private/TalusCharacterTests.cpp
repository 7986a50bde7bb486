#include "GameFramework/Pawn.h"
#include "TalusCharacterComponent.h"
#include "TalusTestWorld.h"

TALUS_TEST(FTalusWalkTest, "Talus.Character.WalksClimbsAndJumps")
bool FTalusWalkTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	Game.AddFloor();
	UStaticMeshComponent* Step = Game.AddWall(FVector(1000, 0, 15), FVector(10, 10, 0.3));
	Game.AddWall(FVector(1250, 0, 100), FVector(1, 10, 2));
	APawn* Pawn = Game.World->SpawnActor<APawn>();
	auto* Root = Game.AddTo<USceneComponent>(Pawn, nullptr, FTransform(FVector(0, 0, 150)));
	auto* Walker = Game.Add<UTalusCharacterComponent>(Root, FTransform(FVector(0, 0, -90)));
	Walker->MaxWalkSpeed = 300.0f;
	Walker->MaxWalkSpeedCrouched = 100.0f;
	const auto Walk = [&](int32 Frames, const FVector& Input) {
		for (int32 Frame = 0; Frame < Frames; ++Frame)
		{
			Pawn->AddMovementInput(Input, 1.0f, true);
			Game.Run(1.0 / 60.0);
		}
	};
	Game.Run(1.0);
	TestTrue(TEXT("it lands"), Walker->IsMovingOnGround());
	Walk(60, FVector(5, 0, 0));
	TestEqual(TEXT("a second at full speed"), Pawn->GetActorLocation(), FVector(300, 0, 90), 1.5f);
	TestEqual(TEXT("velocity"), Walker->GetMovementVelocity(), FVector(300, 0, 0), 1.0f);
	Walk(240, FVector(1, 0, 0));
	TestEqual(TEXT("on the step, at the wall"), Pawn->GetActorLocation(), FVector(1170, 0, 120), 1.5f);
	FHitResult Floor;
	TestTrue(TEXT("its floor"), Walker->GetFloor(Floor) && Floor.GetComponent() == Step);

	Walker->Jump();
	Game.Run(26.0 / 60.0);
	TestEqual(TEXT("a jump rises v^2 / 2g"), Pawn->GetActorLocation(), FVector(1170, 0, 210), 5.0f);
	TestFalse(TEXT("no floor"), Walker->GetFloor(Floor));
	Game.Run(1.0);

	Root->SetWorldTransform(FTransform(FRotator(0, 90, 0).Quaternion(), FVector(-500, 0, 91)));
	Walker->SetWantsToCrouch(true);
	Game.Run(0.2);
	Walk(60, FVector(0, 1, 0));
	TestTrue(TEXT("it crouches"), Walker->IsCrouching());
	TestEqual(TEXT("from where the game put it"), Pawn->GetActorLocation(), FVector(-500, 100, 90), 1.5f);
	TestEqual(TEXT("heading"), Root->GetComponentTransform().GetRotation().RotateVector(FVector(1, 0, 0)),
		FVector(0, 1, 0), 0.001f);
	Walker->Launch(FVector(0, 500, 0));
	Game.Run(1.0);
	TestEqual(TEXT("a launch slides v^2 / 2a"), Pawn->GetActorLocation(), FVector(-500, 225, 90), 6.0f);

	Walker->CrouchedHeight = 100.0f;
	Walker->WalkableFloorAngle = 30.0f;
	Walker->SnapDistance = 20.0f;
	Walker->MaxStepHeight = 10.0f;
	Walker->MassInKg = 50.0f;
	Walker->PushForce = 700.0f;
	Walker->ApplySettings();
	const talus::CharacterDef Def = *Walker->GetCharacter().get_def();
	TestEqual(
		TEXT("lengths"), FVector(Def.crouch_height, Def.snap_distance, Def.step_height), FVector(1, 0.2, 0.1), 0.0001f);
	TestEqual(TEXT("the rest"), FVector(Def.max_slope, Def.mass, Def.push_force), FVector(UE_PI / 6, 50, 7), 0.0001f);
	TestTrue(TEXT("still a pawn"), Walker->GetBody().get_collision()->channel == TALUS_CHANNEL_PAWN);
	return true;
}

TALUS_TEST(FTalusRideTest, "Talus.Character.RidesAPlatform")
bool FTalusRideTest::RunTest(const FString& Parameters)
{
	FTalusTestWorld Game;
	UTalusBodyComponent* Platform = Game.AddCrate(FVector(0, 0, -50));
	Platform->bSimulatePhysics = false;
	auto* Rider = Game.Add<UTalusCharacterComponent>(nullptr, FTransform(FVector(0, 0, 5)));
	Game.Run(0.5);
	for (int32 Frame = 1; Frame <= 100; ++Frame)
	{
		Platform->GetTarget()->SetWorldTransform(FTransform(FVector(0, 2 * Frame, Frame - 50)));
		Game.Run(1.0 / 60.0);
	}
	TestEqual(TEXT("carried"), Rider->GetComponentLocation(), FVector(0, 200, 100), 3.0f);
	Game.Run(0.1);
	Rider->AddInputVector(FVector(0.5, 0, 0));
	Game.Run(0.1);
	TestEqual(TEXT("input lasts for one frame"), Rider->GetComponentLocation().X, 5.0, 0.1);
	Rider->GetOwner()->Destroy();
	Game.Run(0.1);
	TestEqual(TEXT("bodies"), Game.NumBodies(), 1);
	return true;
}
